# One member of a job that holds up the others. The $slow_ values compare the kernel's slowest rank,
# node or GPU with the usual one; they have no value if none is slow.

values:
  slow_explained: $slow_from_work or $slow_from_clock or $slow_from_remote or $slow_from_gpu

rules:
  slow-rank:
    title: Slow rank
    kind: limit
    when: KNOWN($slow_site)
    # If the members wait for each other, and the time could be shared out evenly.
    bound: $slow_over_mean
    evidence:
      site: $slow_site
      rank: $slow_rank
      time_ratio: $slow_time_ratio
      work_ratio: $slow_work_ratio
      clock_percent: 100 * $slow_clock_ratio
      remote_points: $slow_remote_points
      other_slow_members: $slow_members - 1
      # Over the whole job. Naming it also has its counters read, which the work is compared by.
      instructions_per_dispatch: wave.instructions * wave.count
    finding:
      - "On {site:site} it takes {time_ratio} times the usual time."
      - { if: $slow_from_work, say: "It has {work_ratio} times the work there." }
      - { if: $slow_from_clock, say: "The clock there is {clock_percent}% of the usual." }
      - if: $slow_from_remote
        say: The remote share of its traffic is {remote_points} points higher there.
      - { if: $slow_from_gpu, say: It runs on another kind of GPU there. }
      - if: not $slow_explained
        say: What was collected of work, clock and remote traffic does not explain that.
      - { if: $slow_members > 1, say: "Slow besides: {other_slow_members} more." }
    advice:
      - { if: $slow_from_work, say: Share out the work more evenly. }
      - if: $slow_from_clock
        say: Check that GPU's power cap and temperature (waveprof monitor), or try another node.
      - if: $slow_from_remote
        say: Check which GPU and NUMA domain that process is bound to, and where its data lies.
      - { if: $slow_from_gpu, say: "Ask for one kind of GPU, or give this one less of the work." }
      - if: not $slow_explained
        say: Compare it with another rank (compare -p JOB --rank A -p JOB --rank B).
