%% skynet LEAVES: each process spawns ten more, and the leaves report back up the tree.
-module(skynet).
-export([main/1]).

-define(CHILDREN, 10).

main([LeavesText]) ->
    Leaves = list_to_integer(LeavesText),
    spawn_branch(0, Leaves),
    io:format("~b leaves, sum ~b~n", [Leaves, sum_reports(1, 0)]).

spawn_branch(First, Size) ->
    Parent = self(),
    spawn(fun() -> Parent ! {report, branch(First, Size)} end).

branch(First, 1) ->
    First;
branch(First, Size) ->
    Part = Size div ?CHILDREN,
    [spawn_branch(First + Child * Part, Part) || Child <- lists:seq(0, ?CHILDREN - 1)],
    sum_reports(?CHILDREN, 0).

sum_reports(0, Sum) ->
    Sum;
sum_reports(Waiting, Sum) ->
    receive
        {report, Reported} -> sum_reports(Waiting - 1, Sum + Reported)
    end.
