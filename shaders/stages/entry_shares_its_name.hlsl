float4 shade(float level) { return level * 2; }

float4 shade(float4 position : SV_Position) : SV_Target { return shade(position.x + 1); }
