# The arithmetic units.

values:
  # Shares of the vector instructions.
  f64_share: (insts.f64_add + insts.f64_mul + insts.f64_fma + insts.f64_trans) / insts.valu
  integer_share: (insts.int32 + insts.int64) / insts.valu
  conversion_share: insts.conversion / insts.valu
  transcendental_share: (insts.f16_trans + insts.f32_trans + insts.f64_trans) / insts.valu
  fma_share: (insts.f16_fma + insts.f32_fma + insts.f64_fma) / insts.valu
  # Each pair of an add and a multiply could be one instruction.
  unfused_share: >-
    2 * (MIN(insts.f16_add, insts.f16_mul) + MIN(insts.f32_add, insts.f32_mul) +
    MIN(insts.f64_add, insts.f64_mul)) / insts.valu

  avoidable_share: $integer_share + $conversion_share + $unfused_share / 2
  beside_valu: >-
    MAX(COALESCE($salu_load, 0), COALESCE($mfma_load, 0), COALESCE($lds_load, 0),
    COALESCE($l1_load, 0), COALESCE($l2_load, 0), COALESCE($fabric_load, 0))
  matrix_idle: { formula: $mfma_load < 0.5, unless: $fast_clock and $mfma_load < 0.5 }

  # The lanes that the workgroup's size lets a wave have. Other GPUs may run waves of 32.
  filled_lanes:
    formula:
      gfx908, gfx90a, gfx94x, gfx950:
        launch.workgroup_size / CEIL(launch.workgroup_size / $wave_size)

  # Older recordings did not count the narrowest types.
  matrix_flops: COALESCE(mfma.flops, $wide_matrix_flops if $wide_matrix_flops > 0 else None)
  wide_matrix_flops: mfma.flops_f64 + mfma.flops_f32 + mfma.flops_f16 + mfma.flops_bf16

  # The time that the matrix operations would take at each type's peak, over the time taken.
  matrix_peak_share: >-
    (COALESCE(mfma.flops_f64 / $mfma_f64_ops_per_cycle, 0) +
    COALESCE(mfma.flops_f32 / $mfma_f32_ops_per_cycle, 0) +
    COALESCE(mfma.flops_f16 / $mfma_f16_ops_per_cycle, 0) +
    COALESCE(mfma.flops_bf16 / $mfma_bf16_ops_per_cycle, 0) +
    COALESCE(mfma.iops_i8 / $mfma_i8_ops_per_cycle, 0) +
    COALESCE(mfma.flops_f8 / $mfma_f8_ops_per_cycle, 0) +
    COALESCE(mfma.flops_f6f4 / $mfma_f6f4_ops_per_cycle, 0)) / peak_cu_clock
    if $matrix_flops > 0 or mfma.iops_i8 > 0 else None

rules:
  compute-limit:
    title: Compute throughput
    kind: limit
    when: >-
      $busiest >= 0.7 and
      ($valu_load == $busiest or $mfma_load == $busiest or $salu_load == $busiest)
    # Where the mix shows vector work that could go, the bound allows for that.
    bound: >-
      1 / MAX($busiest * (1 - $avoidable_share), $beside_valu)
      if COALESCE($valu_load == $busiest and KNOWN($avoidable_share), 0) else 1 / $busiest
    evidence:
      valu_percent: 100 * $valu_load
      salu_percent: 100 * $salu_load
      mfma_percent: 100 * $mfma_load
      valu_gflop_s: valu.flops
      mfma_gflop_s: $matrix_flops
      percent_of_matrix_peak: 100 * $matrix_peak_share
      f64_percent: 100 * $f64_share
      fma_percent: 100 * $fma_share
      integer_percent: 100 * $integer_share
      conversion_percent: 100 * $conversion_share
      transcendental_percent: 100 * $transcendental_share
      unfused_percent: 100 * $unfused_share
    finding:
      - if: $mfma_load == $busiest
        say: The matrix cores are busy {mfma_percent}% of the time.
      - if: $mfma_load == $busiest and $matrix_flops > 0
        say: >-
          They reach {mfma_gflop_s} GFLOP/s, {percent_of_matrix_peak}% of the peak at the highest
          clock.
      - if: $salu_load == $busiest
        say: The scalar units are busy {salu_percent}% of the time.
      - if: $valu_load == $busiest
        say: The vector units are busy {valu_percent}% of the time.
      - if: $valu_load == $busiest
        say: >-
          Of their instructions {fma_percent}% are FMAs, {f64_percent}% FP64, {integer_percent}%
          integer, {conversion_percent}% conversions and {transcendental_percent}% transcendental.
      - if: $valu_load == $busiest and $mfma_load == 0
        say: The matrix cores are idle.
    advice:
      - if: $mfma_load == $busiest and $busiest < 0.9
        say: The rest is in the prologue, the epilogue and loads that are not yet overlapped.
      - if: $mfma_load == $busiest and $busiest < 0.98
        say: Past the bound, only a narrower type or less work, such as less padding, helps.
      - if: $mfma_load == $busiest and $busiest >= 0.98
        say: Only a narrower type or less work, such as less padding, helps.
      - if: $salu_load == $busiest
        say: Unroll tight loops, and hoist address and loop arithmetic that all lanes share.
      - if: $valu_load == $busiest and $mfma_load == 0 and $fma_share > 0.4
        say: >-
          If this is a matrix product, run it on the matrix cores (MFMA, rocWMMA or hipBLASLt),
          which the bound does not count.
      - if: $valu_load == $busiest and $integer_share > 0.2
        say: Hoist index arithmetic out of loops, and keep indices in 32 bits.
      - if: $valu_load == $busiest and $unfused_share > 0.2
        say: "{unfused_percent}% are adds and multiplies that might fuse: try -ffp-contract=fast."
      - if: $valu_load == $busiest and $conversion_share > 0.1
        say: Keep values in one type; a double literal in float code is a common cause.
      - if: $valu_load == $busiest and $transcendental_share > 0.1
        say: Reuse reciprocals, roots and exponentials, or take the fast intrinsics.
      - if: $valu_load == $busiest and $f64_share > 0.3
        say: Use FP32 where the precision allows.
      - if: $valu_load == $busiest and not COALESCE($fma_share > 0.4 or $integer_share > 0.2, 0)
        say: Only fewer instructions help; packed or narrower types do more in each.

  matrix-starved:
    title: Matrix cores starved
    when: $mfma_load > 0 and $matrix_idle
    bound: $headroom
    weight: 0.2
    evidence:
      mfma_percent: 100 * $mfma_load
      gflop_s: $matrix_flops
      percent_of_peak: 100 * $matrix_peak_share
      valu_per_mfma: insts.valu_per_mfma
      lds_per_mfma: insts.lds_per_mfma
      vmem_per_mfma: insts.vmem_per_mfma
    finding:
      - The matrix cores are busy {mfma_percent}% of the time.
      - if: $matrix_flops > 0
        say: They reach {gflop_s} GFLOP/s, {percent_of_peak}% of the peak.
      - >-
        Each MFMA comes with {valu_per_mfma} vector, {lds_per_mfma} LDS and {vmem_per_mfma} memory
        instructions.
    advice:
      - Double-buffer the loads, and give each wave a larger tile.
      - if: insts.valu_per_mfma > 4
        say: Overlap softmax, scaling and conversions with the MFMAs.

  padded-work:
    title: More arithmetic than is useful
    # The counters see every operation of a matrix instruction's tile, padding included.
    when: KNOWN($useful_flops) and ops.flops > 1.1 * $useful_flops
    weight: 1 - $useful_flops / ops.flops
    evidence:
      executed_flops: ops.flops
      useful_flops: $useful_flops
      useful_percent: 100 * $useful_flops / ops.flops
    finding: >-
      A dispatch executes {executed_flops} operations for the {useful_flops} that it needs:
      {useful_percent}% are useful, and every FLOP rate counts the rest too.
    advice: Choose tiles that divide the problem, or batch small problems into one tile.

  idle-lanes:
    title: Idle lanes
    when: $lanes < 0.75 or $filled_lanes < $wave_size
    cuts: valu_load
    share: None if $short else 1 - MIN(COALESCE($lanes, $filled_lanes / $wave_size), 1)
    weight: COALESCE((1 - $lanes) * $valu_load, 0.02)
    evidence:
      active_lanes: $lanes * $wave_size
      workgroup_size: launch.workgroup_size
      lanes_lost_to_size: $wave_size - $filled_lanes
      whole_workgroup_size: CEIL(launch.workgroup_size / $wave_size) * $wave_size
    finding:
      - A vector instruction uses {active_lanes} of 64 lanes.
      - if: $filled_lanes < $wave_size
        say: Workgroups of {workgroup_size} leave {lanes_lost_to_size} lanes of a wave empty.
    advice:
      - if: $filled_lanes < $wave_size
        say: Round the size up to {whole_workgroup_size}, or to another multiple of 64.
      - if: $lanes * $wave_size < 0.9 * COALESCE($filled_lanes, $wave_size)
        say: Group work-items by the branch that they take, or by the length of their loops.
