/* What every shim launches, so that only the shim's own time differs. */
int main(void)
{
    return 0;
}
