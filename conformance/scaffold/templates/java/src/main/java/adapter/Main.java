package adapter;

import java.io.IOException;
import java.util.Map;

/** Offers this project's engines to the conformance harness. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws IOException {
    // To add a suite, write its engine beside Rng.java, then list it here and in conformance.toml.
    Protocol.serve(Map.of("canonical", new Canonical(), "rng", new Rng()));
  }
}
