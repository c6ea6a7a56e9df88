"""The paper's own words for each claim, with a translation that is not the paper's."""

from typing import NamedTuple

from experiments.core.marks import N_


class Quote(NamedTuple):
    section: str
    words: str
    translation: str


_ABSTRACT = N_("Abstract")
_SITUATIONS = "……情境中创造了传统掼蛋所不具备的博弈维度。"
_DIMENSIONS = "the new rules create dimensions of play that traditional Guandan lacks."
QUOTES = (  # in the order of the claims
    Quote(
        "§2.3",
        "由于功能牌不参与牌型组成，各牌型的自然出现概率在新旧规则中保持一致。",
        "As function cards take no part in forming plays, the natural odds of each kind of play are the same "
        "under the old rules and the new.",
    ),
    Quote(
        "§2.3",
        "红色由于牌张数略多，其限制概率略低于黄、蓝两色。对于禁止牌情境，受限制的概率与此类似……",
        "As red has slightly more cards, its chance of restricting is slightly lower than yellow's and "
        "blue's. With bans, the chance of being restricted is similar…",
    ),
    Quote(
        "§2.3",
        "基于超几何分布的近似（手牌数较大，可作独立抽样处理）……",
        "By an approximation to the hypergeometric distribution (hands are large, so draws can be treated as "
        "independent)…",
    ),
    Quote(
        "§2.3",
        "……该概率即为在反转牌打出后，玩家因手牌中无任何含该花色的牌型而无法出牌的近似理论风险。",
        "…this probability is the approximate theoretical risk that, after a reverse, a player is unable to "
        "play because the hand holds no play containing that suit.",
    ),
    Quote(
        "§2.3",
        "……若玩家在“枪”生效期间连续4轮均被要求打出指定花色，其至少有一轮无法出牌的概率约为……",
        "…if a player is required to play the named suit in four successive rounds while a ban is in force, "
        "the chance of being unable to play in at least one round is about…",
    ),
    Quote(
        "§1",
        "本规则引入的功能牌则提供了一种不依赖牌力、直接修改博弈规则的干预方式。"
        "其二，花色系统的博弈属性薄弱……",
        "The function cards offer a way to intervene that does not rest on card strength, and changes the "
        "rules directly. Second, suits matter little to strategy [in traditional Guandan]…",
    ),
    Quote(
        "§2.1",
        "……打出时无任何实际效果，但可留作手牌以形成心理威慑。",
        "…[the green ban] has no effect when played, but can be kept in hand as a psychological deterrent.",
    ),
    Quote(
        _ABSTRACT, f"新规则在终局控制{_SITUATIONS}", f"In situations such as endgame control…, {_DIMENSIONS}"
    ),
    Quote(
        "§2.2",
        "被限制的玩家必须在拆散手牌以凑出合法牌型与放弃本轮出牌权之间做出战略抉择。",
        "The restricted player must make a strategic choice between breaking up the hand to form a legal "
        "play and giving up the turn.",
    ),
    Quote(
        _ABSTRACT,
        "新规则在……复合限制等情境中创造了传统掼蛋所不具备的博弈维度。",
        f"In situations such as… compound restrictions, {_DIMENSIONS}",
    ),
    Quote(
        "§1, §4",
        "惩罚机制缺乏即时性与戏剧性……该规则在理论层面弥补了传统掼蛋在……惩罚机制方面的结构性不足……",
        "Punishment [in traditional Guandan] is neither immediate nor dramatic… In theory, the rules make up "
        "for traditional Guandan's structural weakness in… punishment…",
    ),
    Quote(
        "§2.3",
        "……区别在于禁止效果持续4个轮次，累积受限概率将显著提升……",
        "…the difference is that a ban lasts four rounds, so the cumulative chance of being restricted rises "
        "markedly…",
    ),
)
