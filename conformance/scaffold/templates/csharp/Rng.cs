using System.Text.Json;

namespace Adapter;

/// <summary>The generator for engines to draw from.</summary>
sealed class Minstd(long state)
{
    public const long Modulus = 2_147_483_647;
    const long Multiplier = 48_271;

    /// <summary>A long, because the product needs 47 bits.</summary>
    public long State { get; private set; } = state;

    public static Minstd FromSeed(JsonElement seed) =>
        new(seed.IntegerIn(1, Modulus - 1)
            ?? throw new RefusalException("invalid_seed", $"the seed must be in 1..{Modulus - 1}, not {seed}"));

    public long Next() => State = State * Multiplier % Modulus;

    public long Below(long bound) => Next() % bound;

    public void Shuffle<T>(IList<T> items)
    {
        for (var i = items.Count - 1; i > 0; i--)
        {
            var j = (int)Below(i + 1);
            (items[i], items[j]) = (items[j], items[i]);
        }
    }
}

/// <summary>The suite rng.</summary>
sealed class Rng : IEngine<JsonElement, Rng.State>
{
    public sealed record State(long Rng, object? Output);

    public State Start(JsonElement config, JsonElement seed) => new(Minstd.FromSeed(seed).State, null);

    public State Step(JsonElement config, State state, JsonElement command)
    {
        var generator = new Minstd(state.Rng);
        var output = Output(generator, command);
        return new(generator.State, output);
    }

    public State Restore(JsonElement config, JsonElement saved) => saved.As<State>();

    static object Output(Minstd generator, JsonElement command)
    {
        if (command.ValueKind == JsonValueKind.String && command.ValueEquals("next"))
        {
            return generator.Next();
        }
        if (command.OnlyField("below")?.IntegerIn(1, Minstd.Modulus - 1) is { } bound)
        {
            return generator.Below(bound);
        }
        if (command.OnlyField("shuffle")?.IntegerIn(0, 1000) is { } count)
        {
            var items = Enumerable.Range(0, (int)count).ToArray();
            generator.Shuffle(items);
            return items;
        }
        if (command.OnlyField("skip")?.IntegerIn(1, 10_000) is { } draws)
        {
            for (var drawn = 1; drawn < draws; drawn++)
            {
                generator.Next();
            }
            return generator.Next();
        }
        throw new RefusalException("invalid_command", $"not a command: {command}");
    }
}
