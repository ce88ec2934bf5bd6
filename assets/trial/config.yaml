# What the engine of docker-compose.yml starts with. clienti.csv, beside this file, fits it.
version: 1
connections:
  - {id: drop, kind: folder, path: /drop, pattern: "clienti*"}
integrations:
  - id: accounts
    connection: drop
    entity: Account
    identity: codice
    cadence: on-arrival
    mapping:
      - {column: ragione sociale, field: name, required: true}
      - {column: città, field: billingAddressCity}
      - {column: partita iva, field: cVatNumber}
      - {column: note, field: description, owner: espo}
    match_by: cVatNumber
    close: {field: cStatus, closed: Closed, open: Active}
