using System.Text.Json;

namespace Adapter;

sealed class Tally : IEngine<Tally.Config, Tally.State>
{
    public sealed record Config(int StepLimit);

    public sealed record State(long Total, List<long> PastTotals);

    public State Start(Config config, JsonElement seed) => new(seed.GetInt64(), []);

    public State Step(Config config, State state, JsonElement command)
    {
        if (command.GetInt32() > config.StepLimit)
        {
            throw new RefusalException("too_far", "past the limit", command);
        }
        state.PastTotals.Add(state.Total);
        return state with { Total = state.Total + command.GetInt32() };
    }

    public State Restore(Config config, JsonElement saved) => saved.As<State>();

    public string Digest(Config config, State state) => Canonical.Text(state.PastTotals);

    public IEnumerable<object> Moves(Config config, State state) =>
        state.PastTotals.Count < 30 ? [-1, config.StepLimit] : [];
}
