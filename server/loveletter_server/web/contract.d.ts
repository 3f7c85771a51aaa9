// Generated from proto/ by `make proto`. Do not edit.
declare namespace pb {
  type Card = "CARD_UNSPECIFIED" | "CARD_SPY" | "CARD_GUARD" | "CARD_PRIEST" | "CARD_BARON" | "CARD_HANDMAID" | "CARD_PRINCE" | "CARD_CHANCELLOR" | "CARD_KING" | "CARD_COUNTESS" | "CARD_PRINCESS" | "CARD_ASSASSIN" | "CARD_JESTER" | "CARD_CARDINAL" | "CARD_BARONESS" | "CARD_SYCOPHANT" | "CARD_COUNT" | "CARD_CONSTABLE" | "CARD_DOWAGER_QUEEN" | "CARD_BISHOP" | "CARD_RING" | "CARD_SMAUG" | "CARD_BARD" | "CARD_LEGOLAS" | "CARD_TAURIEL" | "CARD_GANDALF" | "CARD_KILI" | "CARD_THORIN" | "CARD_BILBO" | "CARD_ARKENSTONE" | "CARD_BATMAN" | "CARD_CATWOMAN" | "CARD_BANE" | "CARD_ROBIN" | "CARD_POISON_IVY" | "CARD_TWO_FACE" | "CARD_HARLEY_QUINN" | "CARD_JOKER" | "CARD_SOLDIER" | "CARD_CLOWN" | "CARD_KNIGHT" | "CARD_PRIESTESS" | "CARD_WIZARD" | "CARD_GENERAL" | "CARD_MINISTER";
  type Edition = "EDITION_UNSPECIFIED" | "EDITION_CLASSIC" | "EDITION_2019" | "EDITION_PREMIUM" | "EDITION_HOBBIT" | "EDITION_BATMAN" | "EDITION_KANAI";
  type Ties = "TIES_UNSPECIFIED" | "TIES_DISCARDS" | "TIES_ALL" | "TIES_NOBODY";
  type Rivals = "RIVALS_UNSPECIFIED" | "RIVALS_PEOPLE" | "RIVALS_SOLVER" | "RIVALS_COUNTING" | "RIVALS_UNIFORM";
  type Engine = "ENGINE_UNSPECIFIED" | "ENGINE_EXACT" | "ENGINE_SAMPLED";
  type RankedBy = "RANKED_BY_UNSPECIFIED" | "RANKED_BY_ROUND" | "RANKED_BY_TOKENS" | "RANKED_BY_MATCH";
  type Grade = "GRADE_UNSPECIFIED" | "GRADE_FORCED" | "GRADE_BEST" | "GRADE_GOOD" | "GRADE_UNCLEAR" | "GRADE_INACCURACY" | "GRADE_MISTAKE" | "GRADE_BLUNDER";
  type Situation = "SITUATION_UNSPECIFIED" | "SITUATION_EXPOSED" | "SITUATION_INFORMED" | "SITUATION_ENDGAME" | "SITUATION_OPENING" | "SITUATION_MIDGAME";
  type Policy = "POLICY_UNSPECIFIED" | "POLICY_TABLE" | "POLICY_UNIFORM" | "POLICY_COUNTING" | "POLICY_ADVISOR" | "POLICY_CASUAL";
  interface Game { edition: Edition; players: number; deck: number[]; faceUpCount?: number; ties: Ties; goal?: number; copies: Game_Copies[]; }
  interface Game_Copies { card: Card; count: number; }
  interface Cards { cards: Card[]; }
  interface Play { card: Card; target?: number; guess: Card; number?: number; second?: number; look?: number; }
  interface Answer { discards: boolean; }
  interface Move { plays?: Play; returns?: Cards; answers?: Answer; }
  interface Event { seat: number; holds?: Card; draws?: Cards; plays?: Play; shows?: Card; gets?: Card; discards?: Card; isOut?: Event_IsOut; returns?: Cards; wins?: Event_Wins; answers?: Answer; nobodyOut: boolean; hit: boolean; }
  interface Event_IsOut { card: Card; other: Card; }
  interface Event_Wins {  }
  interface Bet { seat: number; backs: number; }
  interface Award { seat: number; card: Card; }
  interface Snapshot { piles: Cards[]; out: number[]; protected: number[]; marked?: number; bets: Bet[]; }
  interface View { game?: Game; names: string[]; seat: number; starter?: number; faceUp: Card[]; tokens: number[]; events: Event[]; earlier: View[]; snapshot?: Snapshot; }
  interface Error { code: number; message: string; field: string; line: number; }
  interface RecommendMoveRequest { recordText?: string; view?: View; player: string; seed?: string; explain: boolean; rivals: Rivals; search?: boolean; reputations: Reputation[]; effort?: number; }
  interface Reputation { name: string; types: Reputation_Type[]; }
  interface Reputation_Type { name: string; probability: number; }
  interface RecommendMoveResponse { recommended?: MoveAdvice; moves: MoveAdvice[]; beliefs: RivalOdds[]; countingOdds: RivalOdds[]; offPath: boolean; coarse: boolean; engine: Engine; tableDigest: string; notes: string[]; explanation: string; rivals: Rivals; searched: boolean; certified: boolean; cutShort: boolean; scoreMatters: boolean; warnings: string[]; rankedBy: RankedBy; ranking: string; effort: number; maxEffort: number; tossUp: boolean; kinds: RecommendMoveResponse_Kind[]; explained: number[]; }
  interface RecommendMoveResponse_Kind { text: string; probability: number; }
  interface StreamAdviceRequest { request?: RecommendMoveRequest; }
  interface StreamAdviceResponse { progress: number; advice?: RecommendMoveResponse; }
  interface MoveAdvice { move?: Move; text: string; probability: number; win: number; lossPp: number; standardErrorPp?: number; matchWin?: number; valuePp: number; lossErrorPp?: number; cardTokens?: number; rivalsCardTokens?: number; outSoon?: number; }
  interface RivalOdds { seat: number; name: string; cards: RivalOdds_CardOdds[]; }
  interface RivalOdds_CardOdds { card: Card; probability: number; }
  interface BatchRecommendMoveRequest { requests: RecommendMoveRequest[]; }
  interface BatchRecommendMoveResponse { results: BatchRecommendMoveResponse_Result[]; }
  interface BatchRecommendMoveResponse_Result { advice?: RecommendMoveResponse; error?: Error; }
  interface ChooseMoveRequest { recordText?: string; view?: View; player: string; seed?: string; policy: Policy; rivals: Rivals; }
  interface ChooseMoveResponse { move?: Move; text: string; mix: ChooseMoveResponse_Option[]; notes: string[]; }
  interface ChooseMoveResponse_Option { move?: Move; text: string; probability: number; }
  interface BatchChooseMoveRequest { requests: ChooseMoveRequest[]; }
  interface BatchChooseMoveResponse { results: BatchChooseMoveResponse_Result[]; }
  interface BatchChooseMoveResponse_Result { choice?: ChooseMoveResponse; error?: Error; }
  interface DescribeRoundRequest { recordText?: string; view?: View; player: string; }
  interface DescribeRoundResponse { game?: Game; players: DescribeRoundResponse_Player[]; faceUp: Card[]; deckSize: number; toMove?: number; draw?: DescribeRoundResponse_Draw; legalMoves: DescribeRoundResponse_LegalMove[]; winners: number[]; matchWinners: number[]; view?: View; notes: string[]; hasResult: boolean; awards: Award[]; marked?: number; bets: Bet[]; goal: number; story: string[]; prompt: string; }
  interface DescribeRoundResponse_Player { name: string; tokens: number; discards: Card[]; hand: Card[]; isOut: boolean; isProtected: boolean; story: string[]; prompt: string; }
  interface DescribeRoundResponse_LegalMove { move?: Move; text: string; }
  interface DescribeRoundResponse_Draw { seat: number; count: number; }
  interface ReviewGameRequest { records: ReviewGameRequest_Record[]; player: string; detailed: boolean; rivals: Rivals; search?: boolean; fromRound: number; effort?: number; }
  interface ReviewGameRequest_Record { text: string; name: string; view?: View; }
  interface ReviewGameResponse { decisions: ReviewedDecision[]; mistakes: number[]; players: PlayerReview[]; rounds: ReviewedRound[]; notes: string[]; rivals: Rivals[]; cutShort: boolean; }
  interface ReviewedDecision { record: string; round: number; line: number; seat: number; player: string; hand: Card[]; played?: MoveAdvice; recommended?: MoveAdvice; grade: Grade; doubtPp: number; winBefore: number; explanation: string; view?: View; advice?: RecommendMoveResponse; rivals: Rivals; searched: boolean; certified: boolean; cutShort: boolean; soundAgainst: Rivals; lossErrorPp?: number; rankedBy: RankedBy; ranking: string; effort: number; }
  interface ReviewedRound { record: string; number: number; names: string[]; winners: number[]; hasResult: boolean; awards: Award[]; }
  interface PlayerReview { name: string; decisions: number; meanLossPp: number; standardErrorPp?: number; inaccuracies: number; mistakes: number; blunders: number; rounds: number; split?: PlayerReview_Split; leaks: PlayerReview_Leak[]; likeliest?: PlayerReview_Lean; habits: PlayerReview_Lean[]; }
  interface PlayerReview_Split { resultPp: number; skillPp: number; giftsPp: number; luckPp: number; }
  interface PlayerReview_Leak { card: Card; situation: Situation; errors: number; plays: number; lossPp: number; text: string; }
  interface PlayerReview_Lean { choice: string; times: number; chances: number; expected: number; standardError: number; }
  interface Certificate { exploitabilityPp: number; exact: boolean; lower?: number; upper?: number; standardErrorPp?: number; isUpperBound: boolean; }
  interface ComputeExploitabilityRequest { policy: Policy; game?: Game; faceUp: Card[]; }
  interface ComputeExploitabilityResponse { progress?: ComputeExploitabilityResponse_Progress; result?: ComputeExploitabilityResponse_Result; }
  interface ComputeExploitabilityResponse_Progress { queued: boolean; fraction: number; }
  interface ComputeExploitabilityResponse_SetUp { faceUp: Card[]; probability: number; certificate?: Certificate; }
  interface ComputeExploitabilityResponse_Leak { text: string; gainPp: number; }
  interface ComputeExploitabilityResponse_Result { certificate?: Certificate; setUps: ComputeExploitabilityResponse_SetUp[]; leaks: ComputeExploitabilityResponse_Leak[]; warnings: string[]; }
  interface Solution { game?: Game; engine: Engine; certificate?: Certificate; complete: boolean; }
  interface Table { faceUp: Card[]; probability: number; certificate?: Certificate; digest: string; }
  interface ListSolutionsRequest {  }
  interface ListSolutionsResponse { solutions: Solution[]; }
  interface GetSolutionRequest { game?: Game; }
  interface GetSolutionResponse { solution?: Solution; tables: Table[]; }
  interface GetRulesRequest { game?: Game; }
  interface GetRulesResponse { summary: string; cards: GetRulesResponse_CardRule[]; tokensToWin: number; finePrint: string[]; title: string; caveat: string; }
  interface GetRulesResponse_CardRule { card: Card; name: string; value: number; copies: number; rule: string; protects: boolean; marks: boolean; bets: boolean; }
  interface Question { text: string; choices: Question_Choice[]; }
  interface Question_Choice { label: string; card: Card; group: string; move?: Move; moveText: string; next?: Question; events: Event[]; }
  interface Scene { game?: Game; players: Scene_Player[]; seat: number; round: number; faceUp: Card[]; deckSize: number; unseen: Scene_Count[]; story: string[]; newsFrom: number; question?: Question; isDecision: boolean; result: string; ending: string; underDeck: Card[]; isPlayOff: boolean; asides: string[]; }
  interface Scene_Player { name: string; tokens: number; discards: Card[]; hand: Card[]; isOut: boolean; isProtected: boolean; isToMove: boolean; wonRound: boolean; wonMatch: boolean; states: string[]; backs: number[]; }
  interface Scene_Count { card: Card; copies: number; }
  interface FollowGameRequest { recordText?: string; view?: View; newRound?: FollowGameRequest_NewRound; tell?: FollowGameRequest_Events; undo?: FollowGameRequest_Undo; redo?: FollowGameRequest_Redo; score?: FollowGameRequest_Score; skip?: FollowGameRequest_Ending; forget?: FollowGameRequest_Forget; ahead?: FollowGameRequest_Ahead; repair?: number; playing?: Card; }
  interface FollowGameRequest_NewRound { game?: Game; names: string[]; faceUp: Card[]; starter?: number; tokens: number[]; snapshot?: Snapshot; known: Event[]; }
  interface FollowGameRequest_Events { events: Event[]; }
  interface FollowGameRequest_Undo {  }
  interface FollowGameRequest_Redo {  }
  interface FollowGameRequest_Forget {  }
  interface FollowGameRequest_Score { tokens: number[]; }
  interface FollowGameRequest_Ending { winners: number[]; gains: number[]; }
  interface FollowGameRequest_Ahead { steps: string[]; isWaiting: boolean; history: string; }
  interface FollowGameResponse { recordText: string; scene?: Scene; canUndo: boolean; notes: string[]; ahead?: FollowGameRequest_Ahead; steps: string[]; setUp?: FollowGameRequest_NewRound; warnings: string[]; stepKinds: StepKind[]; canRedo: boolean; lastDone: string; }
  interface History { seat: number; done: History_Action[]; undone: History_Action[]; }
  interface History_Ending { winners: number[]; score: number[]; }
  interface History_Repair { place: number; steps: History_Action[]; later: History_Action[]; }
  interface History_Action { setUp?: FollowGameRequest_NewRound; tell?: FollowGameRequest_Events; score?: FollowGameRequest_Score; ending?: History_Ending; line?: string; repair?: History_Repair; }
  interface JudgeMoveRequest { recordText: string; move?: Move; view?: View; rivals: Rivals; search?: boolean; effort?: number; }
  interface JudgeMoveResponse { decision?: ReviewedDecision; }
  interface Match { id: string; step: number; scene?: Scene; recordText: string; roundRecordText: string; bot: Policy; assumed: Rivals; }
  interface StartMatchRequest { game?: Game; name: string; rivals: Policy; profile: string; }
  interface StartMatchResponse { match?: Match; }
  interface GetMatchRequest { id: string; profile: string; }
  interface GetMatchResponse { match?: Match; }
  interface AdvanceMatchRequest { id: string; step: number; move?: Move; nextRound?: AdvanceMatchRequest_NextRound; tutor: Grade; rivals: Rivals; search?: boolean; profile: string; }
  interface AdvanceMatchRequest_NextRound {  }
  interface AdvanceMatchResponse { match?: Match; objection?: ReviewedDecision; }
  interface DrillProgress { total?: DrillProgress_Tally; themes: DrillProgress_Tally[]; missed: number; }
  interface DrillProgress_Tally { theme: string; label: string; answered: number; errors: number; meanLossPp: number; }
  interface PoseDrillRequest { game?: Game; theme: string; fresh: boolean; rivals: Rivals; profile: string; recordText: string; }
  interface PoseDrillResponse { recordText: string; scene?: Scene; missedBefore: boolean; progress?: DrillProgress; assumed: Rivals; ownThemes: DrillProgress_Tally[]; }
  interface AnswerDrillRequest { recordText: string; move?: Move; rivals: Rivals; search?: boolean; profile: string; receipt: string; }
  interface AnswerDrillResponse { decision?: ReviewedDecision; progress?: DrillProgress; }
  interface GetBookRequest { game?: Game; faceUp: Card[]; rivals: Rivals; search?: boolean; movesOnly: boolean; tokens: number[]; effort?: number; }
  interface GetBookResponse { openings: GetBookResponse_Opening[]; seats: number[]; matchOdds: GetBookResponse_Standing[]; matchStandardError?: number; rivals: Rivals; searched: boolean; certified: boolean; effort: number; notes: string[]; }
  interface GetBookResponse_BookMove { move?: Move; text: string; probability: number; }
  interface GetBookResponse_Opening { hand: Card[]; probability: number; win: number; standardError?: number; moves: GetBookResponse_BookMove[]; recordText: string; }
  interface GetBookResponse_Standing { tokens: number[]; win: number[]; }
  interface GetRangesRequest { recordText?: string; view?: View; player: string; }
  interface GetRangesResponse { hand: Card[]; hands: GetRangesResponse_Hand[]; moves: GetRangesResponse_SeenMove[]; engine: Engine; standardError?: number; notes: string[]; }
  interface GetRangesResponse_MixedMove { move?: Move; text: string; probability: number; }
  interface GetRangesResponse_Hand { hand: Card[]; chance: number; moves: GetRangesResponse_MixedMove[]; }
  interface GetRangesResponse_Belief { card: Card; probability: number; }
  interface GetRangesResponse_SeenMove { move?: Move; text: string; probability: number; belief: GetRangesResponse_Belief[]; isLegal: boolean; }
  interface GetCribSheetRequest { game?: Game; }
  interface GetCribSheetResponse { title: string; rules: GetCribSheetResponse_Rule[]; notes: string[]; }
  interface GetCribSheetResponse_Rule { text: string; costPp: number; standardErrorPp: number; perRound: number; cost: string; }
  interface ListBotsRequest { game?: Game; }
  interface ListBotsResponse { bots: ListBotsResponse_Bot[]; }
  interface ListBotsResponse_Bot { policy: Policy; label: string; description: string; win?: number; standardError: number; }
  interface PlaySideLineRequest { recordText: string; seed: string; steps: number[]; move?: Move; }
  interface PlaySideLineResponse { steps: number[]; scene?: Scene; recordText: string; }
  interface AddDrillRequest { profile: string; recordText: string; rivals: Rivals; }
  interface AddDrillResponse {  }
  interface ListProfilesRequest {  }
  interface ListProfilesResponse { names: string[]; }
  interface CreateProfileRequest { name: string; withKey: boolean; }
  interface CreateProfileResponse { name: string; key: string; }
  interface OpenProfileRequest { profile: string; newKey: boolean; address: string; }
  interface OpenProfileResponse { name: string; key: string; link: string; qrRows: string[]; }
  interface RenameProfileRequest { profile: string; name: string; }
  interface RenameProfileResponse { name: string; }
  interface DeleteProfileRequest { profile: string; }
  interface DeleteProfileResponse {  }
  interface ExportProfileRequest { profile: string; }
  interface ExportProfileResponse { archive: string; leftOut: string[]; }
  interface ImportProfileRequest { archive: string; name: string; profile: string; upload: string; offset: number; more: boolean; }
  interface ImportProfileResponse { name: string; key: string; }
  interface SavedGame { id: string; savedAt: number; recordText: string; game?: Game; score: string; state: string; bot: Policy; assumed: Rivals; history: string; }
  interface ListGamesRequest { profile: string; matches: boolean; skip: number; id: string; }
  interface ListGamesResponse { games: SavedGame[]; more: number; }
  interface KeepGameRequest { profile: string; id: string; recordText: string; before: string; history: string; }
  interface KeepGameResponse { newerRecordText: string; newerHistory: string; }
  interface DeleteGameRequest { profile: string; id: string; }
  interface DeleteGameResponse {  }
  interface GetProgressRequest { profile: string; catchUp: boolean; }
  interface GetProgressResponse { total?: GetProgressResponse_Period; periods: GetProgressResponse_Period[]; leaks: GetProgressResponse_Leak[]; pending: number; leftOut: string[]; }
  interface GetProgressResponse_Mean { lossPp: number; standardErrorPp?: number; }
  interface GetProgressResponse_Period { start: number; end: number; rounds: number; decisions: number; you?: GetProgressResponse_Mean; solver?: GetProgressResponse_Mean; counting?: GetProgressResponse_Mean; uniform?: GetProgressResponse_Mean; }
  interface GetProgressResponse_Leak { card: Card; text: string; lossPp: number; theme: string; }
  interface ListRivalsRequest { profile: string; exceptGame: string; }
  interface ListRivalsResponse { rivals: ListRivalsResponse_Rival[]; pending: number; }
  interface ListRivalsResponse_Rival { reputation?: Reputation; rounds: number; summary: string; tells: string[]; }
  interface ReadTextRequest { content: string; }
  interface ReadTextResponse { text: string; note: string; }
  /** Any field of a request may be left out. */
  type Request<T> = T extends object ? { [K in keyof T]?: Request<T[K]> } : T;
  interface Methods {
    "SolverService/RecommendMove": [RecommendMoveRequest, RecommendMoveResponse];
    "SolverService/BatchRecommendMove": [BatchRecommendMoveRequest, BatchRecommendMoveResponse];
    "SolverService/ChooseMove": [ChooseMoveRequest, ChooseMoveResponse];
    "SolverService/BatchChooseMove": [BatchChooseMoveRequest, BatchChooseMoveResponse];
    "SolverService/DescribeRound": [DescribeRoundRequest, DescribeRoundResponse];
    "SolverService/ReviewGame": [ReviewGameRequest, ReviewGameResponse];
    "SolverService/ListSolutions": [ListSolutionsRequest, ListSolutionsResponse];
    "SolverService/GetSolution": [GetSolutionRequest, GetSolutionResponse];
    "CoachService/GetRules": [GetRulesRequest, GetRulesResponse];
    "CoachService/FollowGame": [FollowGameRequest, FollowGameResponse];
    "CoachService/JudgeMove": [JudgeMoveRequest, JudgeMoveResponse];
    "CoachService/StartMatch": [StartMatchRequest, StartMatchResponse];
    "CoachService/GetMatch": [GetMatchRequest, GetMatchResponse];
    "CoachService/AdvanceMatch": [AdvanceMatchRequest, AdvanceMatchResponse];
    "CoachService/PoseDrill": [PoseDrillRequest, PoseDrillResponse];
    "CoachService/AnswerDrill": [AnswerDrillRequest, AnswerDrillResponse];
    "CoachService/GetBook": [GetBookRequest, GetBookResponse];
    "CoachService/GetRanges": [GetRangesRequest, GetRangesResponse];
    "CoachService/GetCribSheet": [GetCribSheetRequest, GetCribSheetResponse];
    "CoachService/ListBots": [ListBotsRequest, ListBotsResponse];
    "CoachService/PlaySideLine": [PlaySideLineRequest, PlaySideLineResponse];
    "CoachService/AddDrill": [AddDrillRequest, AddDrillResponse];
    "CoachService/ListProfiles": [ListProfilesRequest, ListProfilesResponse];
    "CoachService/CreateProfile": [CreateProfileRequest, CreateProfileResponse];
    "CoachService/OpenProfile": [OpenProfileRequest, OpenProfileResponse];
    "CoachService/RenameProfile": [RenameProfileRequest, RenameProfileResponse];
    "CoachService/DeleteProfile": [DeleteProfileRequest, DeleteProfileResponse];
    "CoachService/ExportProfile": [ExportProfileRequest, ExportProfileResponse];
    "CoachService/ImportProfile": [ImportProfileRequest, ImportProfileResponse];
    "CoachService/ListGames": [ListGamesRequest, ListGamesResponse];
    "CoachService/KeepGame": [KeepGameRequest, KeepGameResponse];
    "CoachService/DeleteGame": [DeleteGameRequest, DeleteGameResponse];
    "CoachService/GetProgress": [GetProgressRequest, GetProgressResponse];
    "CoachService/ListRivals": [ListRivalsRequest, ListRivalsResponse];
    "CoachService/ReadText": [ReadTextRequest, ReadTextResponse];
  }
}
