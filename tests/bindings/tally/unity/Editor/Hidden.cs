using Newtonsoft.Json.Linq;

namespace Conformance
{
    sealed class Hidden : Engine<JToken, long>
    {
        public override long Start(JToken config, JToken seed) => (long)seed;

        public override long Step(JToken config, long state, JToken command) => state + 1;

        public override object Save(long state) => new { Shown = new { Half = state / 2 } };
    }
}
