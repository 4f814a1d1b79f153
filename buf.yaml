version: v2
modules:
  - path: api/src/main/proto
  - path: client/src/main/proto
lint:
  use:
    - STANDARD
  except:
    # An operation answers with the resource itself, so that its REST form needs no wrapper.
    - RPC_RESPONSE_STANDARD_NAME
    - RPC_REQUEST_RESPONSE_UNIQUE
breaking:
  use:
    - FILE
