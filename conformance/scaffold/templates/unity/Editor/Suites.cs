using System.Collections.Generic;

namespace Conformance
{
    /// <summary>The engines that are offered to the conformance harness.</summary>
    static class Suites
    {
        // To add a suite, write its engine beside Rng.cs, then list it here and in conformance.toml.
        public static Dictionary<string, ISuite> All() => new()
        {
            ["canonical"] = Suite.Of(new Canonical()),
            ["rng"] = Suite.Of(new Rng()),
        };
    }
}
