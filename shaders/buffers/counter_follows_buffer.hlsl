struct Queue
{
    RWStructuredBuffer<uint> items;
    void push(uint item) { items[items.IncrementCounter()] = item; }
};
RWStructuredBuffer<uint> odd, even;

void push_twice(RWStructuredBuffer<uint> items, uint item)
{
    Queue queue = { items };
    queue.push(item);
    queue.push(item + 2);
}

[numthreads(1, 1, 1)]
void main()
{
    push_twice(odd, 1);
    push_twice(even, 2);
}
