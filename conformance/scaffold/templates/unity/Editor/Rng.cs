using System.Collections.Generic;
using System.Linq;
using Newtonsoft.Json.Linq;

namespace Conformance
{
    /// <summary>The generator for engines to draw from.</summary>
    sealed class Minstd
    {
        public const long Modulus = 2_147_483_647;
        const long Multiplier = 48_271;

        public Minstd(long state) => State = state;

        /// <summary>A long, because the product needs 47 bits.</summary>
        public long State { get; private set; }

        public static Minstd FromSeed(JToken seed) =>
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
    sealed class Rng : Engine<JToken, Rng.State>
    {
        public sealed class State
        {
            public long Rng;
            public object Output;
        }

        public override State Start(JToken config, JToken seed) => new() { Rng = Minstd.FromSeed(seed).State };

        public override State Step(JToken config, State state, JToken command)
        {
            var generator = new Minstd(state.Rng);
            state.Output = Output(generator, command);
            state.Rng = generator.State;
            return state;
        }

        public override State Restore(JToken config, JToken saved) => saved.As<State>();

        static object Output(Minstd generator, JToken command)
        {
            if (command is JValue { Value: "next" })
            {
                return generator.Next();
            }
            if (command.OnlyField("below").IntegerIn(1, Minstd.Modulus - 1) is { } bound)
            {
                return generator.Below(bound);
            }
            if (command.OnlyField("shuffle").IntegerIn(0, 1000) is { } count)
            {
                var items = Enumerable.Range(0, (int)count).ToArray();
                generator.Shuffle(items);
                return items;
            }
            if (command.OnlyField("skip").IntegerIn(1, 10_000) is { } draws)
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
}
