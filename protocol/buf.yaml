version: v2
lint:
  use:
    - STANDARD
  ignore_only:
    # These formats were stored with a meaning for each enum's 0 before they had .proto files.
    ENUM_ZERO_VALUE_SUFFIX:
      - carom/log
      - carom/ruleset
breaking:
  use:
    - FILE
