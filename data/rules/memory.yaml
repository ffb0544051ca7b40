# The way to memory: LDS, the caches and the fabric.

values:
  # Every kernel fetches its arguments uncached, and those may be most of what it reads. Such
  # traffic counts only in a direction with 64 KiB, and a fiftieth of all the bytes.
  least_direction: MAX(65536, COALESCE(fabric.bytes / 50, 0))
  reads_matter: COALESCE(fabric.read_bytes > $least_direction, 1)
  writes_matter: COALESCE(fabric.write_bytes > $least_direction, 1)
  remote_reads: fabric.remote_read_share > 10 and $reads_matter
  remote_writes: fabric.remote_write_share > 10 and $writes_matter
  uncached_reads: fabric.uncached_read_share > 10 and $reads_matter
  uncached_writes: fabric.uncached_write_share > 10 and $writes_matter

rules:
  memory-bandwidth:
    title: Memory bandwidth
    kind: limit
    when: $fabric_load >= 0.6 and $fabric_load == $busiest
    bound: 1 / $fabric_load
    evidence:
      gb_s: $fabric_rate
      read_gb_s: COALESCE(fabric.read_bandwidth, $fabric_reads / kernel.time)
      write_gb_s: COALESCE(fabric.write_bandwidth, $fabric_writes / kernel.time)
      roof_gb_s: $fabric_roof
      roof_measured: KNOWN($measured_fabric_roof)
      percent_of_roof: 100 * $fabric_load
      bytes: $fabric_bytes
      flop_per_byte: intensity.fabric
      wait_percent: 100 * $wait
    finding:
      - >-
        Fabric traffic is {gb_s} GB/s ({read_gb_s} read, {write_gb_s} written), {percent_of_roof}%
        of the
      - { if: KNOWN($measured_fabric_roof), say: "measured roof of {roof_gb_s}." }
      - { if: not KNOWN($measured_fabric_roof), say: "data-sheet roof of {roof_gb_s}." }
      - Waves wait {wait_percent}% of their time.
      - { if: intensity.fabric > 0, say: "It does {flop_per_byte} FLOP a byte." }
      - if: $has_infinity_cache
        say: Some of this may be served by the Infinity Cache, and never reach HBM.
    advice:
      - if: $fabric_load >= 0.8
        say: "It is at the roof: only moving less than {bytes:bytes} a dispatch helps."
      - if: $fabric_load < 0.8
        say: >-
          16-byte loads, and more of them in flight, get closer to the roof. Past it, only moving
          less than {bytes:bytes} a dispatch helps.
      - if: $fabric_reads > 20 * $fabric_writes
        say: >-
          It reads far more than it writes: if it reads the same data again, tile it through LDS.
      - Fuse kernels that pass data through memory, or use narrower types.

  cache-bandwidth:
    title: Cache bandwidth
    kind: limit
    when: $saturated and ($l1_load == $busiest or $l2_load == $busiest)
    bound: 1 / $busiest
    evidence:
      l1_load_percent: 100 * $l1_load
      l2_load_percent: 100 * $l2_load
      l2_gb_s: vl1d.l2_bandwidth
      l2_roof_gb_s: $l2_roof
      roof_measured: KNOWN($measured_l2_roof)
      l1_hit_percent: vl1d.hit_rate
    finding:
      - if: $l1_load == $busiest
        say: The vector L1 makes {l1_load_percent}% of the look-ups that it can.
      - if: $l2_load == $busiest and KNOWN($measured_l2_roof)
        say: L2 traffic is {l2_gb_s} GB/s, {l2_load_percent}% of the measured roof.
      - if: $l2_load == $busiest and not KNOWN($measured_l2_roof)
        say: L2 traffic is {l2_gb_s} GB/s, {l2_load_percent}% of the data-sheet roof.
      - "{l1_hit_percent}% of look-ups hit in the L1."
    advice: Keep data that is used again in registers or LDS, and give each lane more outputs.

  lds-bandwidth:
    title: LDS bandwidth
    kind: limit
    when: $saturated and $lds_load == $busiest and not COALESCE($conflicts > 0.1, 0)
    bound: 1 / $lds_load
    evidence: { lds_load_percent: 100 * $lds_load }
    finding: The LDS is busy {lds_load_percent}% of the time.
    advice: >-
      Keep more of each tile in registers, use 16-byte accesses, or exchange values between lanes
      directly.

  memory-latency:
    title: Latency
    kind: limit
    when: $underused and $wait > 0.6 and not COALESCE($small_grid, 0)
    bound: MIN($headroom, COALESCE(1 / (1 - MIN($wait, 1)), $headroom))
    weight: 0.1
    evidence:
      wait_percent: 100 * $wait
      issue_wait_percent: wave.issue_wait_share
      active_percent: wave.active_share
      other_percent: wave.other_share
      busiest_percent: 100 * $busiest
      waves_per_busy_cu: wave.occupancy_per_cu
      occupancy_percent: $occupancy
      vgprs_to_shed: $vgprs_to_shed
      read_latency_cycles: fabric.read_latency
    finding:
      - >-
        Waves spend {wait_percent}% of their time waiting for memory or at barriers, and the
        busiest unit is at {busiest_percent}%.
      - A busy CU holds {waves_per_busy_cu} waves.
      - A read from the fabric takes {read_latency_cycles} cycles.
      - { if: KNOWN($headroom), say: The bound is of low confidence. }
    advice:
      - if: $needs_waves and not $held_by_lds
        say: "{vgprs_to_shed} fewer VGPRs would let more waves hide it."
      - >-
        Issue more independent or wider loads before using any, and prefetch. PC sampling (profile
        --pc-sampling) tells barriers from memory.

  scratch-use:
    title: Scratch memory in use
    when: launch.scratch_bytes > 0
    # Loose, since ordinary buffer loads are counted with the spills.
    cuts: l1_load
    share: None if $short else vmem.buffer_share / 100
    weight: COALESCE(vmem.buffer_share / 500, 0.05)
    evidence:
      scratch_bytes: launch.scratch_bytes
      buffer_percent: vmem.buffer_share
      scratch_stall_percent: spi.scratch_stall
    finding:
      - >-
        Each work-item has {scratch_bytes} bytes of scratch, for spilled registers or a private
        array.
      - if: vmem.buffer_share > 0
        say: Buffer instructions, which include these, are {buffer_percent}% of vector memory's.
    advice: Loosen __launch_bounds__, unroll less, and index private arrays only by constants.

  scattered-access:
    title: Scattered access
    when: vl1d.lookups_per_instruction > 32 and ($l1_load > 0.1 or $short)
    # Contiguous 8-byte lanes take 16 look-ups; 32 extends that to 16-byte lanes.
    cuts: l1_load
    share: None if $short else 1 - 32 / vl1d.lookups_per_instruction
    weight: 1 - 32 / vl1d.lookups_per_instruction
    evidence:
      lookups_per_instruction: vl1d.lookups_per_instruction
      l1_load_percent: 100 * $l1_load
    finding: >-
      A vector memory instruction makes {lookups_per_instruction} L1 look-ups, where contiguous
      8-byte lanes make 16.
    advice: >-
      Give adjacent lanes adjacent addresses, as with a structure of arrays, or reorder the data
      through LDS.

  poor-l2-reuse:
    title: Poor L2 reuse
    # A streaming kernel misses by nature, so only the user's --min-bytes can show waste.
    when: >-
      KNOWN($min_bytes) and $l2_hits < 50 and $fabric_load > 0.5 and
      $fabric_bytes > 1.5 * $min_bytes
    cuts: fabric_load
    share: 1 - $min_bytes / $fabric_bytes
    evidence:
      l2_hit_percent: $l2_hits
      bytes: $fabric_bytes
      min_bytes: $min_bytes
    finding: >-
      A dispatch moves {bytes:bytes} where {min_bytes:bytes} would do, and {l2_hit_percent}% of L2
      requests hit.
    advice:
      - Block the loops so that data is used again while it is in the L2.
      - if: $num_xcd > 1
        say: Each XCD has its own L2, so map tiles that share data to the same one.

  l2-imbalance:
    title: L2 channel imbalance
    when: l2.imbalance > 1.5 and l2.busiest_channel_load > 50 and $traffic_trusted
    bound: MIN(l2.imbalance, COALESCE(1 / MAX($core_load, COALESCE($fabric_load, 0)), l2.imbalance))
    evidence:
      max_over_mean: l2.imbalance
      busiest_channel_percent: l2.busiest_channel_load
      fewest_requests: MIN_CHANNELS(TCC_REQ[c])
      most_requests: MAX_CHANNELS(TCC_REQ[c])
    finding: >-
      The busiest L2 channel gets {max_over_mean} times the mean and is {busiest_channel_percent}%
      loaded; requests run from {fewest_requests} to {most_requests} a channel (analyze -b 18).
    advice: Pad strides that are a power of two, or stagger the order of tiles.

  remote-traffic:
    title: Remote or uncached traffic
    when: >-
      ($remote_reads or $remote_writes or $uncached_reads or $uncached_writes) and
      $traffic_trusted
    bound: $headroom
    weight: 0.02
    evidence:
      remote_read_percent: fabric.remote_read_share
      remote_write_percent: fabric.remote_write_share
      uncached_read_percent: fabric.uncached_read_share
      uncached_write_percent: fabric.uncached_write_share
      bytes: $fabric_bytes
      link_read_stall_percent: fabric.read_stall_link
      pcie_read_stall_percent: fabric.read_stall_pcie
    finding:
      - if: $remote_reads
        say: "{remote_read_percent}% of fabric reads leave local memory."
      - if: $remote_writes
        say: "{remote_write_percent}% of fabric writes leave local memory."
      - if: $uncached_reads
        say: "{uncached_read_percent}% of fabric reads are uncached."
      - if: $uncached_writes
        say: "{uncached_write_percent}% of fabric writes are uncached."
      - A dispatch moves {bytes:bytes} in all.
    advice:
      - if: not $shares_host_memory
        say: >-
          Keep hot data in this GPU's own memory, from hipMalloc and not from hipHostMalloc,
          managed memory or a peer.
      - if: $shares_host_memory
        say: >-
          CPU and GPU share this memory, so bind the process and its first touch to this socket,
          and take hot data from hipMalloc.

  fabric-atomics:
    title: Atomics on the fabric
    when: fabric.atomic_share > 10 and $wait > 0.5 and $traffic_trusted
    weight: MIN(fabric.atomic_share / 100, 1) * $wait
    evidence:
      atomics: fabric.atomics
      atomic_percent: fabric.atomic_share
      atomic_latency_cycles: fabric.atomic_latency
      wait_percent: 100 * $wait
    finding:
      - >-
        {atomic_percent}% of fabric writes are atomics, {atomics} a dispatch, and waves wait
        {wait_percent}% of their time.
      - Each takes {atomic_latency_cycles} cycles.
    advice: Reduce within the wave or in LDS first, and issue one atomic for each workgroup.

  lds-bank-conflicts:
    title: LDS bank conflicts
    when: $conflicts > 0.1 and ($lds_load > 0.1 or $short)
    cuts: lds_load
    share: None if $short else MIN($conflicts, 1)
    weight: $conflicts if $short else $conflicts * $lds_load
    evidence:
      conflict_percent: 100 * $conflicts
      conflicts_per_access: $conflicts / (1 - $conflicts)
      lds_load_percent: 100 * $lds_load
      address_conflict_cycles: lds.address_conflict_cycles
      unaligned_cycles: lds.unaligned_cycles
      banks: $lds_banks_per_cu
    finding:
      - "{conflict_percent}% of LDS cycles are bank conflicts."
      - Each useful cycle costs {conflicts_per_access} more.
      - if: lds.address_conflict_cycles > 0.1 * lds.active_cycles
        say: Lanes that update the same address take {address_conflict_cycles} cycles.
      - if: lds.unaligned_cycles > 0.1 * lds.active_cycles
        say: Unaligned accesses take {unaligned_cycles} cycles.
    advice:
      - >-
        Pad each row by one element, or swizzle the index, so that neighbouring lanes fall in
        different ones of the {banks} four-byte banks.
      - if: lds.unaligned_cycles > 0.1 * lds.active_cycles
        say: Align each access to its size.

  translation-misses:
    title: Translation or instruction misses
    when: >-
      ((utcl1.hit_rate < 95 and utcl1.requests >= 10000) or
      (l1i.hit_rate < 95 and l1i.requests >= 10000)) and $underused
    evidence:
      translation_hit_percent: utcl1.hit_rate
      translations: utcl1.requests
      instruction_hit_percent: l1i.hit_rate
      instruction_fetches: l1i.requests
    finding:
      - if: utcl1.hit_rate < 95 and utcl1.requests >= 10000
        say: "{translation_hit_percent}% of {translations} address translations hit."
      - if: l1i.hit_rate < 95 and l1i.requests >= 10000
        say: "{instruction_hit_percent}% of {instruction_fetches} instruction fetches hit."
    advice:
      - if: utcl1.hit_rate < 95 and utcl1.requests >= 10000
        say: Keep each workgroup within few pages, and use large allocations, which get large pages.
      - if: l1i.hit_rate < 95 and l1i.requests >= 10000
        say: Inline and unroll less, so that the hot loop fits the instruction cache.
