package adapter;

/** Thrown by an engine to refuse a whole case, with a code from the suite's RULES.md. */
final class Refusal extends RuntimeException {
  private static final long serialVersionUID = 1;

  final String code;
  final transient Object detail;

  Refusal(String code, String message) {
    this(code, message, null);
  }

  Refusal(String code, String message, Object detail) {
    super(message);
    this.code = code;
    this.detail = detail;
  }
}
