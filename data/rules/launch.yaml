# Too little work on the GPU at once: the size of the launch, and occupancy.

values:
  rounds: $workgroups / ($cu_per_gpu * $resident_workgroups)
  # No dispatch ends much sooner than in a microsecond, whatever it does.
  least_kernel_ns: COALESCE($empty_kernel_ns, 1000)
  brief: COALESCE(kernel.time < 10e3, 0)
  grid_gain: $cu_per_gpu / $workgroups
  needs_waves: $occupancy <= 50 and $underused and $wait > 0.5
  occupancy_gain: MIN($next_waves / $resident_waves, $headroom)

rules:
  tiny-kernels:
    title: Many tiny launches
    kind: limit
    when: $tiny
    bound: >-
      MEDIAN(Duration) / (MEDIAN(Duration) - $empty_kernel_ns)
      if $empty_kernel_ns < MEDIAN(Duration) else None
    weight: 0.5
    evidence:
      launches: $launches
      median_ns: $median_ns
      total_ns: $total_ns
    finding: >-
      It is launched {launches} times, for a median of {median_ns:time}, and launching costs a few
      microseconds by itself.
    advice: >-
      Fuse it with its neighbours, give each launch more work, or replay them as a HIP graph. A
      timeline (export --to perfetto) shows the gaps between them.

  small-grid:
    title: Grid too small
    kind: limit
    when: $small_grid
    # More workgroups bring more compute units, but no more L2 or fabric, and no quicker launch.
    # The runtime chooses the grids of its own kernels.
    bound: >-
      None if $of_runtime else
      MIN($grid_gain, COALESCE(1 / MAX($l2_load, $fabric_load), $grid_gain),
      COALESCE(kernel.time / $least_kernel_ns, $grid_gain))
    weight: 0.5 * (1 - 1 / $grid_gain)
    evidence:
      workgroups: $workgroups
      cus: $cu_per_gpu
      idle_cus: $cu_per_gpu - $workgroups
    finding: The grid's workgroups ({workgroups}) leave {idle_cus} of {cus} CUs with nothing to do.
    advice:
      - if: not ($of_runtime or $brief)
        say: >-
          Launch at least {cus} workgroups: use smaller tiles, split the reduction (split-K), or
          batch several problems.
      - if: $brief and not $of_runtime
        say: >-
          It has too little work to share out: fuse it with a neighbour, or batch several problems
          into {cus} workgroups or more.
      - if: $of_runtime
        say: Merge small copies and fills into larger ones.

  partial-last-round:
    title: Partial last round
    # The workgroups of a short kernel end about as fast as they are handed out, so form no rounds.
    when: $rounds > 1 and $rounds < 5 and CEIL($rounds) / $rounds > 1.15 and not $short
    # This takes every workgroup to last as long.
    bound: MIN(CEIL($rounds) / $rounds, COALESCE(1 / $busiest, 2))
    evidence:
      workgroups: $workgroups
      resident_workgroups: $cu_per_gpu * $resident_workgroups
      rounds: $rounds
      last_round_percent: 100 * ($rounds - FLOOR($rounds))
    finding: >-
      {workgroups} workgroups run {resident_workgroups} at a time, in {rounds} rounds; the last is
      {last_round_percent}% full.
    advice: >-
      Retile so that the count is at or just under a multiple of {resident_workgroups}, or use a
      persistent or stream-K kernel.

  register-occupancy:
    title: Registers limit occupancy
    when: ($held_by_vgprs or $held_by_sgprs) and $needs_waves
    bound: $occupancy_gain
    weight: 0.3
    evidence:
      vector_registers: $vgprs_used
      sgprs: launch.sgprs
      occupancy_percent: $occupancy
      waves_per_simd: $resident_waves / $simds_per_cu
      next_waves_per_simd: $next_waves / $simds_per_cu
      vgprs_to_shed: $vgprs_to_shed
      sgprs_to_shed: $sgprs_to_shed
      lds_bytes_to_shed: $lds_to_shed
      wait_percent: 100 * $wait
      short_of_vgprs_percent: spi.short_of_vgprs
      short_of_sgprs_percent: spi.short_of_sgprs
    finding:
      - if: $held_by_vgprs
        say: "{vector_registers} vector registers a lane hold occupancy to {occupancy_percent}%,"
      - if: not $held_by_vgprs
        say: "{sgprs} SGPRs hold occupancy to {occupancy_percent}%,"
      - and the waves that fit wait {wait_percent}% of their time.
    advice:
      - >-
        {vgprs_to_shed} fewer VGPRs give {next_waves_per_simd} waves a SIMD instead of
        {waves_per_simd}.
      - if: not $held_by_vgprs
        say: >-
          {sgprs_to_shed} fewer SGPRs give {next_waves_per_simd} waves a SIMD instead of
          {waves_per_simd}.
      - if: $held_by_vgprs
        say: That also takes {sgprs_to_shed} fewer SGPRs.
      - That also takes {lds_bytes_to_shed} fewer bytes of LDS.
      - Unroll less or set __launch_bounds__, then check that scratch has not grown.

  lds-occupancy:
    title: LDS or workgroup size limits occupancy
    when: ($held_by_lds or $held_by_workgroup) and $needs_waves
    bound: $occupancy_gain
    weight: 0.3
    evidence:
      lds_bytes: launch.lds_bytes
      lds_target_bytes: launch.lds_bytes - $lds_to_shed
      workgroup_size: launch.workgroup_size
      next_workgroup_size: $next_workgroup
      occupancy_percent: $occupancy
      waves_per_cu: $resident_waves
      next_waves_per_cu: $next_waves
      vgprs_to_shed: $vgprs_to_shed
      wait_percent: 100 * $wait
      short_of_lds_percent: spi.short_of_lds
      short_of_barriers_percent: spi.short_of_barriers
    finding:
      - if: $held_by_lds
        say: "{lds_bytes} bytes of LDS a workgroup hold occupancy to {occupancy_percent}%,"
      - if: not $held_by_lds
        say: Workgroups of {workgroup_size} hold occupancy to {occupancy_percent}%,
      - and the waves that fit wait {wait_percent}% of their time.
    advice:
      - >-
        At most {lds_target_bytes} bytes give {next_waves_per_cu} waves a CU instead of
        {waves_per_cu}: use fewer pipeline stages or a smaller tile.
      - That also takes {vgprs_to_shed} fewer VGPRs.
      - >-
        Workgroups of {next_workgroup_size} give {next_waves_per_cu} waves a CU instead of
        {waves_per_cu}.
