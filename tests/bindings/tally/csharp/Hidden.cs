using System.Text.Json;

namespace Adapter;

sealed class Hidden : IEngine<JsonElement, long>
{
    public long Start(JsonElement config, JsonElement seed) => seed.GetInt64();

    public long Step(JsonElement config, long state, JsonElement command) => state + 1;

    public object Save(long state) => new { Shown = new { Half = state / 2 } };
}
