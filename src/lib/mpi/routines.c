// A row gives a letter for each parameter, as far as the last one that matters:
//
//   s  a buffer that is read   n  a count    N  counts                     P  partitions
//   r  one that is written     t  datatype   T  datatypes                  D  displacements
//   u  one that is both        y  packed bytes, from the position z        O  operator
//   d  destination             f  source     g  the tag of either          o  root    k  target
//   c  communicator            w  window     h  file; a capital if the call is collective on it
//   i  info                    K  its key    q  a new request              Q  requests
//   R  a request by value      a  partition  b  the last one               A  a list of them
//   S  status                  F  a flag that says "done"                  I  the indices done
//   M  how many are done       .  anything else
//
// A count or datatype belongs to each earlier buffer that has none. Two more letters may say how much
// a collective reads of one buffer and writes of the other:
//
//   1  one block         r  at the root alone      l  elsewhere       m  wherever the root is met
//   x  not at rank 0     o  the rank's own count   s  all counts      n  a block for each neighbor
//   a  a block for each rank      g  the same, but gathered           R  the same, at the root
//
// The nonblocking, persistent and large-count forms, and all names in Fortran, are derived.
#include "mpi/decode.h"

#include <fnmatch.h>

#define FOR_ANY_THREAD                                                                             \
  "init*|finalized|query_thread|is_thread_main|get_version|get_library_version|abort|error_*|"     \
  "errhandler_*|info_*|session_*|t_*|abi_*|*_f2c|*_c2f|*_toint|*_fromint"

// The first row that fits is taken. Its names are patterns, as in a shell's `case`.
static const struct row {
  enum action action;
  const char *parameters, *names;
} rows[] = {
    {ACTION_UNWRAPPED, "", "wtime|wtick|pcontrol|aint_*|sizeof*|*_fn|*_fn_null"},
    {ACTION_INIT, "", "init|init_thread|session_init|session_finalize"},
    {ACTION_FINALIZE, "", "finalize"},

    {ACTION_TRANSFER, "sntdgc", "send|bsend|rsend"},
    {ACTION_SYNCHRONOUS_SEND, "sntdgc", "ssend"},
    {ACTION_TRANSFER, "rntfgcS", "recv"},
    {ACTION_TRANSFER, "rnt.S", "mrecv"},
    {ACTION_TRANSFER, "sntdgrntfgcS", "sendrecv"},
    {ACTION_TRANSFER, "untdgfgcS", "sendrecv_replace"},
    {ACTION_TRANSFER, "fgcS", "probe"},
    {ACTION_TRANSFER, "fgcFS", "iprobe"},
    {ACTION_TRANSFER, "fgc.S", "mprobe"},
    {ACTION_TRANSFER, "fgcF.S", "improbe"},
    {ACTION_TRANSFER, "sPntdgc", "psend"},
    {ACTION_TRANSFER, "rPntfgc", "precv"},
    {ACTION_TRANSFER, "snty.z", "pack"},
    {ACTION_TRANSFER, "y.zrnt", "unpack"},
    {ACTION_TRANSFER, "srnt", "reduce_local"},
    {ACTION_TRANSFER, "r", "free_mem"},

    {ACTION_START, "Q", "start"},
    {ACTION_START, "nQ", "startall"},
    {ACTION_START, "aR", "pready"},
    {ACTION_START, "abR", "pready_range"},
    {ACTION_START, "nAR", "pready_list"},
    {ACTION_WAIT, "RaF", "parrived"},
    {ACTION_WAIT, "RFS", "request_get_status"},
    {ACTION_WAIT, "QS", "wait"},
    {ACTION_WAIT, "QFS", "test"},
    {ACTION_WAIT, "nQS", "waitall"},
    {ACTION_WAIT, "nQFS", "testall|request_get_status_all"},
    {ACTION_WAIT, "nQIS", "waitany"},
    {ACTION_WAIT, "nQIFS", "testany|request_get_status_any"},
    {ACTION_WAIT, "nQMIS", "waitsome|testsome|request_get_status_some"},
    {ACTION_TRANSFER, "....q", "grequest_start"},
    {ACTION_FLUSH, "R", "grequest_complete"},
    {ACTION_FREE, "Q", "request_free"},

    {ACTION_TRANSFER, "C", "barrier"},
    {ACTION_TRANSFER, "untoC rl", "bcast"},
    {ACTION_TRANSFER, "sntrntoC mR", "gather"},
    {ACTION_TRANSFER, "sntrNDtoC mR", "gatherv"},
    {ACTION_TRANSFER, "sntrntoC Rm", "scatter"},
    {ACTION_TRANSFER, "sNDtrntoC Rm", "scatterv"},
    {ACTION_TRANSFER, "srnt.oC mr", "reduce"},
    {ACTION_TRANSFER, "srnt.C", "allreduce|scan"},
    {ACTION_TRANSFER, "srnt.C 1x", "exscan"},
    {ACTION_TRANSFER, "srNt.C so", "reduce_scatter"},
    {ACTION_TRANSFER, "srnt.C so", "reduce_scatter_block"},
    {ACTION_TRANSFER, "sntrntC 1g", "allgather"},
    {ACTION_TRANSFER, "sntrNDtC 1g", "allgatherv"},
    {ACTION_TRANSFER, "sntrntC aa", "alltoall"},
    {ACTION_TRANSFER, "sNDtrNDtC aa", "alltoallv"},
    {ACTION_TRANSFER, "sNDTrNDTC aa", "alltoallw"},
    {ACTION_TRANSFER, "sntrntC 1n", "neighbor_allgather"},
    {ACTION_TRANSFER, "sntrNDtC 1n", "neighbor_allgatherv"},
    {ACTION_TRANSFER, "sntrntC nn", "neighbor_alltoall"},
    {ACTION_TRANSFER, "sNDtrNDtC nn", "neighbor_alltoallv"},
    {ACTION_TRANSFER, "sNDTrNDTC nn", "neighbor_alltoallw"},

    {ACTION_PLAIN, "C", "comm_dup|comm_dup_with_info|comm_create|comm_split|comm_split_type"},
    {ACTION_PLAIN, "C", "cart_create|cart_sub|graph_create|dist_graph_create*|intercomm_create"},
    {ACTION_PLAIN, "C", "intercomm_merge|comm_set_info|file_open"},
    {ACTION_TRANSFER, "C.q", "comm_idup"},
    {ACTION_TRANSFER, "C..q", "comm_idup_with_info"},
    {ACTION_PLAIN, "...C", "comm_accept|comm_connect|win_allocate|win_allocate_shared"},
    {ACTION_PLAIN, "....C", "win_create"},
    {ACTION_PLAIN, ".C", "win_create_dynamic"},
    {ACTION_FREE, "C", "comm_free|comm_disconnect"},
    {ACTION_FREE, "t", "type_free"},

    {ACTION_UNTIL_FLUSH, "sntk...w", "put"},
    {ACTION_UNTIL_FLUSH, "rntk...w", "get"},
    {ACTION_UNTIL_FLUSH, "sntk....w", "accumulate"},
    {ACTION_UNTIL_FLUSH, "sntrntk...Ow", "get_accumulate"},
    {ACTION_UNTIL_FLUSH, "srtk.Ow", "fetch_and_op"},
    {ACTION_UNTIL_FLUSH, "ssrtk.w", "compare_and_swap"},
    {ACTION_FLUSH, ".W", "win_fence"},
    {ACTION_FLUSH, "kw", "win_unlock|win_flush|win_flush_local"},
    {ACTION_FLUSH, "w", "win_complete|win_unlock_all|win_flush_all|win_flush_local_all"},
    {ACTION_FREE, "W", "win_free"},

    {ACTION_TRANSFER, "hrntS", "file_read|file_read_shared"},
    {ACTION_TRANSFER, "hsntS", "file_write|file_write_shared"},
    {ACTION_TRANSFER, "h.rntS", "file_read_at"},
    {ACTION_TRANSFER, "h.sntS", "file_write_at"},
    {ACTION_TRANSFER, "HrntS", "file_read_all|file_read_ordered"},
    {ACTION_TRANSFER, "HsntS", "file_write_all|file_write_ordered"},
    {ACTION_TRANSFER, "H.rntS", "file_read_at_all"},
    {ACTION_TRANSFER, "H.sntS", "file_write_at_all"},
    {ACTION_UNTIL_FLUSH, "Hrnt", "file_read_all_begin|file_read_ordered_begin"},
    {ACTION_UNTIL_FLUSH, "Hsnt", "file_write_all_begin|file_write_ordered_begin"},
    {ACTION_UNTIL_FLUSH, "H.rnt", "file_read_at_all_begin"},
    {ACTION_UNTIL_FLUSH, "H.snt", "file_write_at_all_begin"},
    {ACTION_FLUSH, "H.S", "*_all_end|*_ordered_end"},
    {ACTION_PLAIN, "H", "file_set_view|file_set_size|file_set_info|file_set_atomicity|file_sync"},
    {ACTION_PLAIN, "H", "file_preallocate|file_seek_shared"},
    {ACTION_FREE, "H", "file_close"},

    {ACTION_PLAIN, "iK", "info_set|info_delete"},
    {ACTION_FREE, "i", "info_free"},
    {ACTION_PLAIN, "", FOR_ANY_THREAD},

    // These neither move the program's data nor complete what does.
    {ACTION_PLAIN, "",
     "add_error_*|remove_error_*|address|alloc_mem|attr_*|keyval_*|buffer_*|cancel|cart*|graph*|"
     "dist_graph_*|dims_create|topo_test|comm_*|intercomm_*|*_port|*_name|group_*|op_*|type_*|"
     "get_address|get_count|get_elements*|get_hw_resource_info|pack_size|pack_external_size|"
     "register_datarep|status_*|test_cancelled|win_*|file_get_*|file_delete|file_seek|query_*|"
     "*_errhandler|grequest_class_*|gpu_query_support|f_sync_reg"},
};

static bool fits(const char *name, const char *patterns) {
  char choice[512];
  snprintf(choice, sizeof choice, "@(%s)", patterns);
  return fnmatch(choice, name, FNM_EXTMATCH) == 0;
}

static const struct row *find_row(const char *name) {
  for (const struct row *row = rows; row < rows + sizeof rows / sizeof *rows; row++)
    if (fits(name, row->names))
      return row;
  return NULL;
}

static bool cut_suffix(char *name, const char *suffix) {
  size_t length = strlen(name), suffix_length = strlen(suffix);
  if (length <= suffix_length || strcmp(name + length - suffix_length, suffix) != 0)
    return false;
  name[length - suffix_length] = '\0';
  return true;
}

// MPI_Isend, MPI_Rput, MPI_File_iread and MPI_Send_init have a request in place of any status.
static void describe_parameters(char *name, struct routine *routine) {
  const struct row *row = find_row(name);
  const char *added = "";
  char *letter = strncmp(name, "file_", strlen("file_")) ? name : name + strlen("file_");
  routine->is_persistent = !row && cut_suffix(name, "_init");
  if (!row && (routine->is_persistent || *letter == 'i' || *letter == 'r')) {
    if (!routine->is_persistent)
      memmove(letter, letter + 1, strlen(letter));
    row = find_row(name);
    added = row && routine->is_persistent && strpbrk(row->parameters, "CP") ? ".q" : "q";
  }
  if (!row || (*added && row->action < ACTION_TRANSFER))
    return;
  int length = (int)strcspn(row->parameters, *added ? "S " : " ");
  snprintf(routine->parameters, sizeof routine->parameters, "%.*s%s", length, row->parameters,
           added);
  routine->shares = row->parameters[length] == ' ' ? row->parameters + length + 1 : "11";
  routine->action = row->action;
}

bool routine_describe(const char *symbol, struct routine *routine) {
  symbol += (*symbol | ' ') == 'p';
  if ((*symbol | ' ') != 'm' || strncasecmp(symbol, "mpi", strlen("mpi")) != 0)
    return false;
  bool is_extension = (symbol[3] | ' ') == 'x';
  const char *rest = symbol + strlen("mpi_") + is_extension;
  char name[sizeof routine->name - sizeof "MPIX"] = "";
  if (rest[-1] != '_' || !*rest || strlen(rest) >= sizeof name)
    return false;
  // C alone has names in mixed case.
  bool has_lower_case = false;
  for (size_t i = 0; rest[i]; i++) {
    has_lower_case |= rest[i] >= 'a';
    name[i] = (char)(rest[i] >= 'A' && rest[i] <= 'Z' ? rest[i] | ' ' : rest[i]);
  }
  *routine =
      (struct routine){.action = ACTION_UNKNOWN, .is_fortran = *symbol == 'm' || !has_lower_case};
  static const char *const fortran_suffixes[] = {"_",    "_",    "_large", "_f08ts",
                                                 "_f08", "_fts", "_f",     "_cptr"};
  for (size_t i = 0; i < sizeof fortran_suffixes / sizeof *fortran_suffixes; i++)
    routine->is_fortran |= cut_suffix(name, fortran_suffixes[i]);
  routine->has_large_counts = cut_suffix(name, "_c") || fits(name, "psend_init|precv_init");
  snprintf(routine->name, sizeof routine->name, "MPI%s_%c%s", is_extension ? "X" : "", *name & ~' ',
           name + 1);
  routine->is_for_any_thread = fits(name, FOR_ANY_THREAD);
  describe_parameters(name, routine);
  return routine->action != ACTION_UNWRAPPED;
}
