// proofs.h: what is too slow for every keystroke: the verifier, and the errors that need
// instantiation. A child process does it, so that the server goes on answering.
#ifndef WITHY_TOOLS_LSP_PROOFS_H
#define WITHY_TOOLS_LSP_PROOFS_H
#include "workspace.h"
#include <sys/types.h>

// A zeroed job is idle.
typedef struct {
  Document *document; // null while it is idle
  pid_t process;      // leads a group, with the solvers that it starts
  int channel;        // readable when there is something to collect
  Text report;
} ProofJob;

// Stays idle, after a report, if there can be no process.
void proofs_start(ProofJob *job, const Workspace *workspace, Document *document,
                  bool uses_verifier);
// Once the job has ended, its document has its verdicts and is stale.
void proofs_collect(ProofJob *job);
void proofs_cancel(ProofJob *job);

#endif
