{
 "schema": 1,
 "name": "app",
 "format_rocprof_output": "csv",
 "join_type": "grid",
 "roof_only": false,
 "iteration_multiplexing": false,
 "remaining": [
  "--",
  "./app"
 ]
}
