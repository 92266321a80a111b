%% broadcast RECORDS COUNT ROUNDS: many processes share a large term, read a little of it, and
%% keep it until the next one comes.
-module(broadcast).
-export([main/1]).

-record(record, {name, scores}).

main(Arguments) ->
    [Size, Count, Rounds] = [list_to_integer(Text) || Text <- Arguments],
    Subscribers = [spawn(fun() -> subscriber(Id, {}) end) || Id <- lists:seq(0, Count - 1)],
    Sums = [publish(Subscribers, Size, Round) || Round <- lists:seq(1, Rounds)],
    io:format("~b deliveries, sum ~b~n", [Count * Rounds, lists:sum(Sums)]).

%% A send copies an ordinary term, but not a persistent one.
publish(Subscribers, Size, Round) ->
    persistent_term:put({edition, Round}, edition(Size, Round)),
    Records = persistent_term:get({edition, Round}),
    [Subscriber ! {publish, self(), Records} || Subscriber <- Subscribers],
    sum_answers(length(Subscribers), 0).

edition(Size, Round) ->
    list_to_tuple([new_record(Index, Round) || Index <- lists:seq(0, Size - 1)]).

new_record(Index, Round) ->
    #record{
        name = <<"record ", (integer_to_binary(Index))/binary>>,
        scores = {Index, Round, Index * Round rem 1009}
    }.

sum_answers(0, Sum) ->
    Sum;
sum_answers(Waiting, Sum) ->
    receive
        {answer, Answer} -> sum_answers(Waiting - 1, Sum + Answer)
    end.

subscriber(Id, Latest) ->
    receive
        {publish, From, Records} ->
            Samples = [sample(Id * 7919 + Step * 104729, Records) || Step <- lists:seq(0, 15)],
            From ! {answer, kept_score(Id, Latest) + lists:sum(Samples)},
            subscriber(Id, Records)
    end.

kept_score(_Id, {}) ->
    0;
kept_score(Id, Latest) ->
    last_score(record_at(Id, Latest)).

sample(Position, Records) ->
    Record = record_at(Position, Records),
    byte_size(Record#record.name) + last_score(Record).

record_at(Position, Records) ->
    element(Position rem tuple_size(Records) + 1, Records).

last_score(#record{scores = {_, _, Score}}) ->
    Score.
