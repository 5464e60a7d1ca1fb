package routine

const help = `save: do one record yourself, in any tabs, then give last (your last N calls; a batch is one), values (that record) and steps that follow. End with a browser_wait that only a saved record meets.
  values: {"No":"7","Item":["Pen","Ink"]}. Lists are a document's lines, entered one after another; they become each steps.
  key: the columns that make a record what it is. Give one: corrected and repeated rows are then told apart.
  exists: {"steps":[…],"target":"link \"{{No}}\""}: the site has the record if target shows after the steps, which run in a second tab from the start page. Asked before each record; settles unknown ones.
  recover: steps that clear up after a bad row, in place of the reload.
  from: {"target","next","scroll"}, as in browser_read: the rows are that table of the page. where: conditions that a row must meet.
  To change a saved routine, give only what changes. In steps: {"step":3,"args":{…}} or {"step":3,"if":…} alters one, {"step":3,"tool":…} replaces it, {"step":3,"remove":true}, {"before":3,"tool":…}. This works beside last too.
A step is {"tool","args"} as in browser_batch, also browser_open and browser_close; it goes to the tab that the row opened last. Its other members:
  if: "{{Phone}}" (not empty), "{{Sum}} > 1000", or a list; = != < <= > >= contains
  ifSeen, unlessSeen: a target
  each: true: neighbouring steps run for each line; rows with one key are one record. {{line}} counts from 1; aim at cell "Price" in last row
  as: "Name" keeps what was read, awaited or downloaded as {{Name}} and in the report. match: a regular expression; its first group is kept
  equals: on a reading: the row goes no further unless it means this value
  check: true: this wait proves the row; steps may follow
{{Column}}, {{today}}, {{today-1}}, {{now}}; spelled {{Sum|1234.5}}, |1234,5, |1234, |31.12.2026, |2026-12-31.
run: rows (a file) or values; dryRun first; report. Call again until none is left.
  done: is on the site. failed: is not; redo: failed. unknown: may be, so look first; then redo or done with its number. held: not sent, and the answer says why; redo or done.`
