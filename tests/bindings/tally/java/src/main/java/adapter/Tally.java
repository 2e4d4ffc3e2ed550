package adapter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.List;

final class Tally implements Engine<Tally.Config, Tally.State> {
  record Config(int stepLimit) {}

  record State(long total, List<Long> pastTotals) {}

  @Override
  public Class<Config> configType() {
    return Config.class;
  }

  @Override
  public Class<State> stateType() {
    return State.class;
  }

  @Override
  public State start(Config config, JsonNode seed) {
    return new State(seed.longValue(), new ArrayList<>());
  }

  @Override
  public State restore(Config config, JsonNode saved) {
    return Protocol.JSON.convertValue(saved, State.class);
  }

  @Override
  public State step(Config config, State state, JsonNode command) {
    if (command.intValue() > config.stepLimit()) {
      throw new Refusal("too_far", "past the limit", command);
    }
    state.pastTotals().add(state.total());
    return new State(state.total() + command.intValue(), state.pastTotals());
  }

  @Override
  public String digest(Config config, State state) {
    return Canonical.text(state.pastTotals());
  }

  @Override
  public List<Integer> moves(Config config, State state) {
    return state.pastTotals().size() < 30 ? List.of(-1, config.stepLimit()) : List.of();
  }
}
