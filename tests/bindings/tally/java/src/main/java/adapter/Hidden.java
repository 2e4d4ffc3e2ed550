package adapter;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;

final class Hidden implements Engine<JsonNode, Long> {
  @Override
  public Class<JsonNode> configType() {
    return JsonNode.class;
  }

  @Override
  public Class<Long> stateType() {
    return Long.class;
  }

  @Override
  public Long start(JsonNode config, JsonNode seed) {
    return seed.longValue();
  }

  @Override
  public Long step(JsonNode config, Long state, JsonNode command) {
    return state + 1;
  }

  @Override
  public Object save(Long state) {
    return Map.of("shown", Map.of("half", state / 2));
  }
}
