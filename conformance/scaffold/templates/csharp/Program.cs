// Offers this project's engines to the conformance harness.

using Adapter;

// To add a suite, write its engine beside Rng.cs, then list it here and in conformance.toml.
Protocol.Serve(new()
{
    ["canonical"] = Protocol.Offer(new Canonical()),
    ["rng"] = Protocol.Offer(new Rng()),
});
