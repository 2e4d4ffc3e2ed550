package adapter;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Adapter protocol, version 1. Adding a suite changes nothing here. */
final class Protocol {
  static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  record Hello(int protocol, String language, List<String> suites, List<String> capabilities) {}

  record Reply(JsonNode id, List<?> results) {}

  record Played(List<JsonNode> states, String digest) {}

  record Refused(String error, String message, Object detail) {}

  private Protocol() {}

  /** Answers requests on standard input until it ends. */
  static void serve(Map<String, Engine<?, ?>> engines) throws IOException {
    var requests = new BufferedReader(new InputStreamReader(System.in, UTF_8));
    var replies = System.out;
    System.setOut(System.err); // What an engine prints must not reach the protocol.
    for (String line; (line = requests.readLine()) != null; ) {
      replies.write(JSON.writeValueAsBytes(answer(engines, JSON.readTree(line))));
      replies.write('\n');
      replies.flush();
    }
  }

  private static Object answer(Map<String, Engine<?, ?>> engines, JsonNode request) {
    if (request.path("op").asText().equals("hello")) {
      return new Hello(1, "java", List.copyOf(engines.keySet()), List.of("restore"));
    }
    var suite = request.path("suite").asText();
    if (!engines.containsKey(suite)) {
      throw new IllegalArgumentException("no engine for the suite " + suite);
    }
    return new Reply(request.get("id"), run(engines.get(suite), request));
  }

  private static <C, S> List<?> run(Engine<C, S> engine, JsonNode request) {
    var cases = request.get("cases");
    C config;
    try {
      config = JSON.treeToValue(request.get("config"), engine.configType());
    } catch (JsonProcessingException error) {
      var refused = new Refused("invalid_config", error.getOriginalMessage(), null);
      return Collections.nCopies(cases.size(), refused);
    }
    int firstTraced =
        request.path("trace").asBoolean() ? request.path("from").asInt() : Integer.MAX_VALUE;
    var results = new ArrayList<>();
    for (var played : cases) {
      try {
        results.add(play(engine, config, played, firstTraced));
      } catch (Refusal refusal) {
        results.add(new Refused(refusal.code, refusal.getMessage(), refusal.detail));
      }
    }
    return results;
  }

  private static <C, S> Played play(
      Engine<C, S> engine, C config, JsonNode played, int firstTraced) {
    S state =
        played.has("state")
            ? JSON.convertValue(played.get("state"), engine.stateType())
            : engine.start(config, played.get("seed"));
    var commands = played.get("commands");
    var states = new ArrayList<JsonNode>();
    for (int step = 0; step < commands.size(); step++) {
      if (step >= firstTraced) {
        states.add(JSON.valueToTree(state));
      }
      state = engine.step(config, state, commands.get(step));
    }
    states.add(JSON.valueToTree(state));
    return new Played(states, engine.digest(config, state));
  }
}
