// Offers the client's simulation to the conformance harness.

using Adapter;

if (args is ["verify", .. var paths])
{
    return BareLoop.Verify(paths);
}
Protocol.Serve(new() { ["rts"] = Protocol.Offer(new RtsEngine()) });
return 0;
