architectures: { gfx999: { series: X } }
families: { new: [gfx950, gfx999] }
blocks: { B: 2 }
counter_aliases: { A_: B_ }
counters:
  MORE: { block: B, summed: true, accumulated: { B_X: true }, events: { B_X: { default: 0x10 } } }
derived_counters: { D: "reduce(accumulate(B_X,HIGH_RES),sum)/SQ_WAVES" }
models: { M: { arch: gfx999, chip_ids: [1], names: [N], cus: 4, partitions: { SPX: 1 } } }
