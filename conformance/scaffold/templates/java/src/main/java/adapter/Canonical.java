package adapter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.HexFormat;
import java.util.Map;
import java.util.StringJoiner;

/** The suite canonical, and canonical JSON text for other engines' digests. */
final class Canonical implements Engine<JsonNode, Canonical.State> {
  private static final long MAX_SAFE_INTEGER = (1L << 53) - 1;

  record State(String text) {}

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
    return new State(null);
  }

  @Override
  public State restore(JsonNode config, JsonNode saved) {
    return Protocol.JSON.convertValue(saved, State.class);
  }

  @Override
  public State step(JsonNode config, State state, JsonNode command) {
    if (command.size() != 1 || !command.has("value")) {
      throw new Refusal("invalid_command", "not a command: " + command);
    }
    try {
      return new State(write(command.get("value")));
    } catch (IllegalArgumentException error) {
      throw new Refusal("invalid_command", error.getMessage());
    }
  }

  /**
   * Returns the canonical text of anything that Jackson can write, or throws
   * IllegalArgumentException if it has none.
   */
  static String text(Object value) {
    return write(Protocol.JSON.valueToTree(value));
  }

  private static String write(JsonNode value) {
    return switch (value.getNodeType()) {
      case NULL, BOOLEAN -> value.asText();
      case STRING -> quote(value.textValue());
      case ARRAY -> {
        var items = new StringJoiner(",", "[", "]");
        value.forEach(item -> items.add(write(item)));
        yield items.toString();
      }
      case OBJECT -> {
        var members = new StringJoiner(",", "{", "}");
        value.properties().stream()
            .sorted(Map.Entry.comparingByKey()) // Strings compare by UTF-16 code unit.
            .forEachOrdered(
                field -> members.add(quote(field.getKey()) + ":" + write(field.getValue())));
        yield members.toString();
      }
      default -> {
        if (!Engine.isIntegerIn(value, -MAX_SAFE_INTEGER, MAX_SAFE_INTEGER)) {
          throw new IllegalArgumentException(value + " is not an integer within 2^53 - 1");
        }
        yield Long.toString(value.longValue());
      }
    };
  }

  // Jackson's own escapes have upper-case hex digits.
  private static String quote(String value) {
    var text = new StringBuilder("\"");
    for (char unit : value.toCharArray()) {
      switch (unit) {
        case '"', '\\' -> text.append('\\').append(unit);
        case '\b' -> text.append("\\b");
        case '\f' -> text.append("\\f");
        case '\n' -> text.append("\\n");
        case '\r' -> text.append("\\r");
        case '\t' -> text.append("\\t");
        default -> text.append(unit < 0x20 ? "\\u" + HexFormat.of().toHexDigits(unit) : unit);
      }
    }
    return text.append('"').toString();
  }
}
