# The units that a metric may have. `kind` tells the views how to scale a value. `dimension` is what
# the formula must work out to, in bytes, cycles, ns, us and percent; a plain count is "1".

units:
  "%": { kind: percent, dimension: percent }
  ns: { kind: time, dimension: ns }
  bytes: { kind: bytes, dimension: bytes }

  cycles: { kind: count, dimension: cycles }
  accesses: { kind: count, dimension: "1" }
  CUs: { kind: count, dimension: "1" }
  instructions: { kind: count, dimension: "1" }
  lanes: { kind: count, dimension: "1" }
  lines: { kind: count, dimension: "1" }
  look-ups: { kind: count, dimension: "1" }
  operations: { kind: count, dimension: "1" }
  registers: { kind: count, dimension: "1" }
  requests: { kind: count, dimension: "1" }
  sectors: { kind: count, dimension: "1" }
  waves: { kind: count, dimension: "1" }
  work-items: { kind: count, dimension: "1" }
  workgroups: { kind: count, dimension: "1" }

  GB/s: { kind: rate, dimension: bytes/ns }
  GFLOP/s: { kind: rate, dimension: 1/ns }
  GIOP/s: { kind: rate, dimension: 1/ns }

  MHz: { kind: ratio, dimension: cycles/us }
  bytes/work-item: { kind: ratio, dimension: bytes }
  conflicts/access: { kind: ratio, dimension: "1" }
  cycles/instr: { kind: ratio, dimension: cycles }
  cycles/wave: { kind: ratio, dimension: cycles }
  FLOP/byte: { kind: ratio, dimension: 1/bytes }
  instr/cycle: { kind: ratio, dimension: 1/cycles }
  instr/MFMA: { kind: ratio, dimension: "1" }
  instr/quad-cycle: { kind: ratio, dimension: 1/cycles }
  instr/wave: { kind: ratio, dimension: "1" }
  look-ups/instr: { kind: ratio, dimension: "1" }
  max/mean: { kind: ratio, dimension: "1" }
  requests/instr: { kind: ratio, dimension: "1" }
