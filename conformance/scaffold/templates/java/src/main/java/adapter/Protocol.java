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
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Adapter protocol, version 1. Adding a suite changes nothing here. */
final class Protocol {
  static final ObjectMapper JSON =
      new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

  /** By number, the state of each game that the harness may go on with. */
  private static final Map<Integer, Object> GAMES = new HashMap<>();

  record Hello(
      int protocol,
      String language,
      List<String> suites,
      Map<String, List<String>> suiteCapabilities) {}

  record Reply(JsonNode id, List<?> results) {}

  record Played(List<JsonNode> states, String digest, List<?> digests, JsonNode moves) {}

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
      var offered = new HashMap<String, List<String>>();
      engines.forEach((suite, engine) -> offered.put(suite, capabilities(engine)));
      return new Hello(1, "java", List.copyOf(engines.keySet()), offered);
    }
    var suite = request.path("suite").asText();
    if (!engines.containsKey(suite)) {
      throw new IllegalArgumentException("no engine for the suite " + suite);
    }
    return new Reply(request.get("id"), run(engines.get(suite), request));
  }

  private static List<String> capabilities(Engine<?, ?> engine) {
    var names = new ArrayList<>(List.of("continue", "digests"));
    if (defines(engine, "moves")) {
      names.add("moves");
    }
    if (defines(engine, "restore")) {
      names.add("restore");
    }
    return names;
  }

  /** Whether an engine has its own version of one of the optional methods. */
  private static boolean defines(Engine<?, ?> engine, String name) {
    return Arrays.stream(engine.getClass().getMethods())
        .anyMatch(method -> method.getName().equals(name) && !method.isDefault());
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
    var results = new ArrayList<>();
    for (var played : cases) {
      try {
        results.add(play(engine, config, request, played));
      } catch (Refusal refusal) {
        results.add(new Refused(refusal.code, refusal.getMessage(), refusal.detail));
      }
    }
    return results;
  }

  private static <C, S> Played play(
      Engine<C, S> engine, C config, JsonNode request, JsonNode played) {
    S state = begin(engine, config, played);
    var commands = played.get("commands");
    int firstTraced =
        request.path("trace").asBoolean() ? request.path("from").asInt() : commands.size();
    var states = new ArrayList<JsonNode>();
    var digests = new ArrayList<>();
    for (int step = 0; step <= commands.size(); step++) {
      if (step > 0) {
        state = engine.step(config, state, commands.get(step - 1));
      }
      if (step >= firstTraced) {
        states.add(JSON.valueToTree(engine.save(state)));
      }
      if (step == played.path("digests").path(digests.size()).asInt(-1)) {
        digests.add(
            request.has("checksum")
                ? field(JSON.valueToTree(engine.save(state)), request.get("checksum"))
                : engine.digest(config, state));
      }
    }
    if (played.has("game")) {
      GAMES.put(played.get("game").asInt(), state);
    }
    JsonNode moves =
        request.path("moves").asBoolean() ? JSON.valueToTree(engine.moves(config, state)) : null;
    return new Played(states, engine.digest(config, state), digests, moves);
  }

  private static <C, S> S begin(Engine<C, S> engine, C config, JsonNode played) {
    if (played.has("seed")) {
      return engine.start(config, played.get("seed"));
    }
    if (played.has("state")) {
      return engine.restore(config, played.get("state"));
    }
    return engine.stateType().cast(GAMES.get(played.get("game").asInt()));
  }

  private static JsonNode field(JsonNode value, JsonNode keys) {
    for (var key : keys) {
      value = value.path(key.asText());
    }
    return value.isMissingNode() ? null : value;
  }
}
