// output.h: standard output, which is buffered unless it is a terminal.
#ifndef WITHY_RUNTIME_OUTPUT_H
#define WITHY_RUNTIME_OUTPUT_H

void wy_output_open(void);
// Ends the program if the output cannot be written.
void wy_output_flush(void);
// Does nothing if another thread seems to be waiting for the reader.
void wy_output_flush_unless_busy(void);

#endif
