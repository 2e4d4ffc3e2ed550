using System.Globalization;
using System.Text.Json;
using Rts;

namespace Adapter;

/// <summary>The suite rts: the simulation in Sim.cs, as an engine.</summary>
sealed class RtsEngine : IEngine<Config, World>
{
    public World Start(Config config, JsonElement seed) =>
        World.New(config, seed.IntegerIn(1, int.MaxValue - 1) ?? throw new RefusalException("invalid_seed", $"not a seed: {seed}"));

    public World Step(Config config, World world, JsonElement command)
    {
        world.Apply(config, command.As<Command>());
        return world;
    }

    public World Restore(Config config, JsonElement saved) => saved.As<World>();

    public string Digest(Config config, World world) => world.Checksum.ToString(CultureInfo.InvariantCulture);
}
