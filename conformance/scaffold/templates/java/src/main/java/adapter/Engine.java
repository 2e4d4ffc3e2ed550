package adapter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * The rules of one suite. Jackson reads the config {@code C} and writes the state {@code S}: records
 * suit both. The methods with a default are optional.
 */
interface Engine<C, S> {
  Class<C> configType();

  Class<S> stateType();

  S start(C config, JsonNode seed);

  /** Returns the next state: a new one, or the same one changed. */
  S step(C config, S state, JsonNode command);

  /** Returns null where the suite has no digest. */
  default String digest(C config, S state) {
    return null;
  }

  /** Lists the legal commands, or a sample of them, and none once the game is over. */
  default List<?> moves(C config, S state) {
    throw new UnsupportedOperationException();
  }

  /** Gives what to write in place of the state itself. */
  default Object save(S state) {
    return state;
  }

  /** Makes a state from what was written of it. Without it, no saved game is resumed. */
  default S restore(C config, JsonNode saved) {
    throw new UnsupportedOperationException();
  }

  /** Numbers count by value, so 3.0 is an integer. */
  static boolean isIntegerIn(JsonNode value, long lowest, long highest) {
    return value.canConvertToExactIntegral()
        && value.doubleValue() >= lowest
        && value.doubleValue() <= highest;
  }
}
