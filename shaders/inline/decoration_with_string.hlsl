[[vk::ext_decorate_string(/* UserSemantic */ 5635, "WEIGHTS")]] StructuredBuffer<uint> weights;
struct Sum { [[vk::ext_decorate_string(/* UserSemantic */ 5635, "TOTAL")]] uint total; };
RWStructuredBuffer<Sum> results;

[numthreads(1, 1, 1)]
void main() { results[0].total = weights[0] + weights[1]; }
