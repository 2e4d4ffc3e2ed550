using Newtonsoft.Json.Linq;

namespace Conformance
{
    sealed class Echo : Engine<JToken, object[]>
    {
        public override object[] Start(JToken config, JToken seed) => new object[] { seed };

        public override object[] Step(JToken config, object[] state, JToken command) => command switch
        {
            JValue { Value: "crash" } => new[] { state[1] },
            JValue { Value: "nan" } => new object[] { double.NaN },
            _ => new object[] { command },
        };
    }
}
