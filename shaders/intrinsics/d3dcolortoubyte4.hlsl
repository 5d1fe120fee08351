int4 test(float4 color) { return D3DCOLORtoUBYTE4(color); }
