// nqueens SIZE: all placements, row by row, as reference-counted lists that share their tails.
#include "pool.h"
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct Board {
  struct Board *rest;
  int32_t column;
  uint32_t owners;
} Board;
typedef struct Boards {
  struct Boards *rest;
  Board *board;
} Boards;

static Pool board_pool, list_pool;

static void drop(Board *b) {
  while (b && --b->owners == 0) {
    Board *rest = b->rest;
    pool_give(&board_pool, b);
    b = rest;
  }
}

static Boards *prepend(Board *board, Boards *rest) {
  Boards *list = pool_take(&list_pool, sizeof *list);
  *list = (Boards){rest, board};
  return list;
}

static bool is_safe(int column, const Board *b) {
  for (int distance = 1; b; b = b->rest, distance++)
    if (column == b->column || column == b->column + distance || column == b->column - distance)
      return false;
  return true;
}

// Consumes `boards`.
static Boards *add_row(Boards *boards, int size) {
  Boards *longer = NULL;
  while (boards) {
    Boards cell = *boards;
    pool_give(&list_pool, boards);
    for (int column = 0; column < size; column++) {
      if (!is_safe(column, cell.board)) continue;
      Board *b = pool_take(&board_pool, sizeof *b);
      *b = (Board){cell.board, column, 1};
      if (cell.board) cell.board->owners++;
      longer = prepend(b, longer);
    }
    drop(cell.board);
    boards = cell.rest;
  }
  return longer;
}

int main(int argc, char **argv) {
  if (argc != 2) return 2;
  int size = atoi(argv[1]);
  Boards *boards = prepend(NULL, NULL);
  for (int row = 0; row < size; row++) boards = add_row(boards, size);
  long count = 0;
  for (; boards; boards = boards->rest) count++;
  printf("%ld\n", count);
}
