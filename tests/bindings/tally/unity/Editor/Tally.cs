using System.Collections.Generic;
using Newtonsoft.Json.Linq;

namespace Conformance
{
    sealed class Tally : Engine<Tally.Config, Tally.State>
    {
        public sealed class Config
        {
            public int StepLimit { get; set; }
        }

        public sealed class State
        {
            public long Total;
            public List<long> PastTotals = new();
        }

        public override State Start(Config config, JToken seed) => new() { Total = (long)seed };

        public override State Step(Config config, State state, JToken command)
        {
            if ((int)command > config.StepLimit)
            {
                throw new RefusalException("too_far", "past the limit", command);
            }
            state.PastTotals.Add(state.Total);
            state.Total += (int)command;
            return state;
        }

        public override string Digest(Config config, State state) => Canonical.Text(state.PastTotals);

        public override IEnumerable<object> Moves(Config config, State state) =>
            state.PastTotals.Count < 30 ? new object[] { -1, config.StepLimit } : new object[0];

        public override State Restore(Config config, JToken saved) => saved.As<State>();
    }
}
