package adapter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.stream.IntStream;

/** The suite rng. */
final class Rng implements Engine<JsonNode, Rng.State> {
  record State(long rng, Object output) {}

  @Override
  public Class<JsonNode> configType() {
    return JsonNode.class;
  }

  @Override
  public Class<State> stateType() {
    return State.class;
  }

  @Override
  public State start(JsonNode config, JsonNode seed) {
    return new State(Minstd.fromSeed(seed).state(), null);
  }

  @Override
  public State restore(JsonNode config, JsonNode saved) {
    return Protocol.JSON.convertValue(saved, State.class);
  }

  @Override
  public State step(JsonNode config, State state, JsonNode command) {
    var generator = new Minstd(state.rng());
    var output = output(generator, command);
    return new State(generator.state(), output);
  }

  private static Object output(Minstd generator, JsonNode command) {
    if ("next".equals(command.textValue())) {
      return generator.next();
    }
    if (matches(command, "below", 1, Minstd.MODULUS - 1)) {
      return generator.below(command.get("below").intValue());
    }
    if (matches(command, "shuffle", 0, 1000)) {
      int count = command.get("shuffle").intValue();
      var items = new ArrayList<>(IntStream.range(0, count).boxed().toList());
      generator.shuffle(items);
      return items;
    }
    if (matches(command, "skip", 1, 10_000)) {
      for (int left = command.get("skip").intValue(); left > 1; left--) {
        generator.next();
      }
      return generator.next();
    }
    throw new Refusal("invalid_command", "not a command: " + command);
  }

  /** Whether the command is {name: n}, with n in lowest..highest. */
  private static boolean matches(JsonNode command, String name, long lowest, long highest) {
    return command.size() == 1 && Engine.isIntegerIn(command.path(name), lowest, highest);
  }
}
