ConsumeStructuredBuffer<int2> pending;
AppendStructuredBuffer<int2> done;

[numthreads(1, 1, 1)]
void main()
{
    done.Append(pending.Consume().yx);
    pending.Consume();
    done.Append(pending.Consume().x);
}
