"""Songs from before 1900, in the public domain in words and music. `notation` explains the notes.

A year is the one usually given for the tune's first publication.
"""

from demo.notation import parse_tune

# fmt: off
AMAZING_GRACE = parse_tune("Amazing Grace", "Traditional", 1829, "G major", 3, """
    D | [G]G- B/ ~G/ | B- A | [C]G- E | [G]D-
    A-maz-ing grace, how sweet the sound
    D | G- B/ ~G/ | B- A | [D]d-- | ~d-
    That saved a wretch like me
    B | [G]d. ~B/ d/ ~B/ | G- D | [C]E. ~G/ G/ ~E/ | [G]D-
    I once was lost, but now am found
    D | [Em]G- B/ ~G/ | [G]B- [D]A | [G]G-- | ~G-
    Was blind, but now I see
""")

DRUNKEN_SAILOR = parse_tune("Drunken Sailor", "Traditional", 1891, "D minor", 4, """
    [Dm]A A/ A/ A A/ A/ | A D F A |
    What shall we do with the drunk-en sail-or?
    [C]G G/ G/ G G/ G/ | G C E G |
    What shall we do with the drunk-en sail-or?
    [Dm]A A/ A/ A A/ A/ | A B c d |
    What shall we do with the drunk-en sail-or
    [C]c A G E | [Dm]D- D- |
    Ear-ly in the morn-ing?
    [Dm]A- A. A/ | A D F A |
    Way, hay, and up she ris-es
    [C]G- G. G/ | G C E G |
    Way, hay, and up she ris-es
    [Dm]A- A. A/ | A B c d |
    Way, hay, and up she ris-es
    [C]c A G E | [Dm]D- D- |
    Ear-ly in the morn-ing
""")

FRERE_JACQUES = parse_tune("Frère Jacques", "Traditional", 1811, "C major", 4, """
    [C]C D E C | C D E C |
    Frè-re Jac-ques, Frè-re Jac-ques
    E F G- | E F G- |
    Dor-mez=vous? Dor-mez=vous?
    G/ A/ G/ F/ E C | G/ A/ G/ F/ E C |
    Son-nez les ma-ti-nes! Son-nez les ma-ti-nes!
    C [G]G, [C]C- | C [G]G, [C]C- |
    Ding, daing, dong! Ding, daing, dong!
""")

GOD_REST_YE = parse_tune("God Rest Ye Merry, Gentlemen", "Traditional", 1829, "E minor", 4, """
    E | [Em]E B B A | G F# E D | [C]E F# G A | [B]B--
    God rest ye mer-ry, gen-tle-men, let noth-ing you dis-may
    E | [Em]E B B A | G F# E D | [C]E F# G A | [B]B--
    Re-mem-ber Christ our Sav-i-our was born on Christ-mas Day
    B | [Am]c A B c | [G]d e B A | [Em]G E F# G | [D]A-
    To save us all from Sa-tan's power when we were gone a-stray
    G ~A | [G]B- [C]c B | [G]B ~A [B]G F# | [Em]E- G/ F#/ E | [D]A-
    O ti-dings of com-fort and joy, com-fort and joy
    G ~A | [G]B ~c d e | [Em]B ~A [B]G F# | [Em]E--- | ~E--
    O ti-dings of com-fort and joy
""")

GREENSLEEVES = parse_tune("Greensleeves", "Traditional", 1580, "A minor", 3, """
    A | [Am]c- d | e. ~f/ e | [G]d- B | G. ~A/
    A-las, my love, you do me wrong
    B | [Am]c- A | A. ~G#/ A | [E]B- G# | E-
    To cast me off dis-cour-teous-ly
    A | [Am]c- d | e. ~f/ e | [G]d- B | G. ~A/
    And I have lov-ed you so long
    B | [Am]c. ~B/ A | [E]G#. ~F#/ G# | [Am]A- A | A-
    De-light-ing in your com-pa-ny
""")

JINGLE_BELLS = parse_tune("Jingle Bells", "James Lord Pierpont", 1857, "C major", 4, """
    [C]E E E- | E E E- | E G C. D/ | E--- |
    Jin-gle bells, jin-gle bells, jin-gle all the way
    [F]F F F. F/ | [C]F E E E/ E/ | [D]E D D E | [G]D- G- |
    Oh, what fun it is to ride in a one=horse o-pen sleigh, hey!
    [C]E E E- | E E E- | E G C. D/ | E--- |
    Jin-gle bells, jin-gle bells, jin-gle all the way
    [F]F F F. F/ | [C]F E E E/ E/ | [G]G G F D | [C]C--- |
    Oh, what fun it is to ride in a one=horse o-pen sleigh
""")

KOROBEINIKI = parse_tune("Korobeiniki", "Traditional", 1898, "A minor", 4, """
    [E]E. G#/ B G#/ ~E/ | [Am]A. c/ e d/ c/ |
    Ой, пол-на, пол-на ко-ро-буш-ка
    [E]B. c/ d e | [Am]c A A- |
    Есть и сит-цы и пар-ча
    [Dm]f. g/ a g/ ~f/ | [Am]e. f/ e d/ c/ |
    По-жа-лей, мо-я за-зно-буш-ка
    [E]B. c/ d e | [Am]c A A- |
    Мо-ло-дец-ко-го пле-ча
""")

ODE_TO_JOY = parse_tune("Ode to Joy", "Ludwig van Beethoven", 1826, "C major", 4, """
    [C]E E F G | [G]G F E D | [C]C C D E | E. D/ [G]D- |
    Freu-de, schö-ner Göt-ter-fun-ken, Toch-ter aus E-ly-si-um
    [C]E E F G | [G]G F E D | [C]C C D E | [G]D. C/ [C]C- |
    Wir be-tre-ten feu-er-trun-ken, Himm-li-sche, dein Hei-lig-tum
    [G]D D [C]E C | [G]D E/ ~F/ [C]E C | [G]D E/ ~F/ [E]E D | [Am]C [D]D [G]G,- |
    Dei-ne Zau-ber bin-den wie-der, was die Mo-de streng ge-teilt
    [C]E E F G | [G]G F E D | [C]C C D E | [G]D. C/ [C]C- |
    Al-le Men-schen wer-den Brü-der, wo dein sanf-ter Flü-gel weilt
""")

TWINKLE = parse_tune("Twinkle, Twinkle, Little Star", "Traditional", 1761, "C major", 4, """
    [C]C C G G | [F]A A [C]G- |
    Twin-kle, twin-kle, lit-tle star
    [F]F F [C]E E | [G]D D [C]C- |
    How I won-der what you are
    [C]G G [F]F F | [C]E E [G]D- |
    Up a-bove the world so high
    [C]G G [F]F F | [C]E E [G]D- |
    Like a dia-mond in the sky
    [C]C C G G | [F]A A [C]G- |
    Twin-kle, twin-kle, lit-tle star
    [F]F F [C]E E | [G]D D [C]C- |
    How I won-der what you are
""")
# fmt: on
