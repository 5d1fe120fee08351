struct Stack
{
    int items[4];
    uint depth;

    void push(int item) { items[depth++] = item; }
    int pop() { return items[--this.depth]; }
    void add() { push(pop() + pop()); }
    int peek(int depth) { return items[this.depth - 1 - depth]; }
};

int3 test(int x)
{
    Stack stack = (Stack)0;
    stack.push(x);
    stack.push(20);
    stack.push(300);
    Stack before = stack;
    stack.add();
    return int3(stack.peek(0), stack.peek(1), before.peek(0));
}
