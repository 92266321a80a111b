%% idle COUNT: each process gets one value, and all stay alive until each has given it back.
-module(idle).
-export([main/1]).

-define(BATCH_SIZE, 1000).

main([CountText]) ->
    Count = list_to_integer(CountText),
    Cells = [spawn_cell(Index * Index rem 1009) || Index <- lists:seq(0, Count - 1)],
    io:format("~b actors, sum ~b~n", [Count, ask(Cells, 0, 0)]).

spawn_cell(Value) ->
    Cell = spawn(fun() -> cell(0) end),
    Cell ! {set, Value},
    Cell.

cell(Value) ->
    receive
        {set, NewValue} ->
            cell(NewValue);
        {get, From} ->
            From ! {value, Value},
            cell(Value)
    end.

ask([], Waiting, Sum) ->
    sum_answers(Waiting, Sum);
ask(Cells, ?BATCH_SIZE, Sum) ->
    ask(Cells, 0, sum_answers(?BATCH_SIZE, Sum));
ask([Cell | Others], Waiting, Sum) ->
    Cell ! {get, self()},
    ask(Others, Waiting + 1, Sum).

sum_answers(0, Sum) ->
    Sum;
sum_answers(Waiting, Sum) ->
    receive
        {value, Value} -> sum_answers(Waiting - 1, Sum + Value)
    end.
