# Every cadence is manual, so that nothing runs ahead of the demo's steps.
version: 1
connections:
  - {id: meridia-clienti, kind: folder, path: clienti, pattern: "CLIENTI_*.csv", encoding: windows-1252, settle_seconds: 0}
  - {id: meridia-sedi, kind: folder, path: sedi, pattern: "SEDI_*.csv", encoding: windows-1252, settle_seconds: 0}
  - {id: meridia-contatti, kind: folder, path: contatti, pattern: "CONTATTI_*.csv", encoding: windows-1252, settle_seconds: 0}
integrations:
  - id: meridia-clienti
    connection: meridia-clienti
    entity: Account
    identity: CODICE
    mapping:
      - {column: RAGIONE SOCIALE, field: name, required: true}
      - {column: INDIRIZZO, field: billingAddressStreet, transform: 'join(" ", "CIVICO")'}
      - {column: CAP, field: billingAddressPostalCode, transform: pad(5)}
      - {column: CITTÀ, field: billingAddressCity, transform: title}
      - {column: PROV, field: billingAddressState}
      - {column: PARTITA IVA, field: cVatNumber}
      - {column: TELEFONO, field: phoneNumber}
      - {column: EMAIL, field: emailAddress}
      - {column: TIPO, field: type, transform: 'map(CLI=Customer, RIV=Reseller)'}
      - column: SETTORE
        field: industry
        transform: map(MEC=Manufacturing, ALI="Food & Beverage", EDI=Construction, TRA=Transportation, ELE=Electronics, COM=Wholesale, AGR=Agriculture, CHI=Chemical)
      - {column: NOTE, field: description, owner: espo}
    close: {field: cStatus, closed: Closed, open: Active}
    visibility: {team_column: ZONA}
  - id: meridia-sedi
    connection: meridia-sedi
    entity: Account
    key_of: meridia-clienti
    identity: CODICE CLIENTE
    mapping:
      - {column: INDIRIZZO, field: shippingAddressStreet, transform: 'join(" ", "CIVICO")'}
      - {column: CAP, field: shippingAddressPostalCode, transform: pad(5)}
      - {column: CITTÀ, field: shippingAddressCity, transform: title}
      - {column: PROV, field: shippingAddressState}
  - id: meridia-contatti
    connection: meridia-contatti
    entity: Contact
    identity: CODICE
    mapping:
      - {column: NOME, field: firstName, transform: title}
      - {column: COGNOME, field: lastName, transform: title, required: true}
      - {column: CODICE CLIENTE, field: account, key_of: meridia-clienti}
      - {column: TELEFONO, field: phoneNumber}
      - {column: EMAIL, field: emailAddress}
      - {column: UFFICIO, field: description, owner: espo}
    visibility: {team_column: ZONA}
