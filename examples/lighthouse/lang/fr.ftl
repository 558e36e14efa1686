### The Lamp at Gull Rock in French. This sample was translated by a language model.

## main.json

main-json-dark = Pour la première fois en quarante ans, le Roc aux Mouettes est éteint.
main-json-again = Encore ! Bon, tu connais le chemin.
main-json-plea = Le paquebot double la pointe à [b]minuit[/b].[pause=0.5/] Mon fils est à bord.
main-json-needs =
    Il faudra de l’huile et une mèche sèche. { $coins ->
        [one] Prends cette pièce.
       *[other] Prends ces { $coins } pièces.
    }
main-json-quay = Le clocher sonne { $hour } heures.
    .shop = Frapper chez le marchand
    .inn = Se renseigner à l’auberge
    .look = Regarder la mer
    .go = Partir pour le roc
main-json-look = La chaussée n’est qu’un fil gris, et la marée l’effiloche.
main-json-climb = Cent douze marches, et la lanterne tout en haut.
main-json-bright = Le faisceau balaie la mer, et une corne lui répond.
main-json-thanks = Tout le monde à terre, et pas une botte mouillée.
main-json-smoky = C’est une pauvre lumière brune. Le paquebot y laisse un peu de peinture, rien de plus.
main-json-beach = Dans le noir, le paquebot s’échoue sur le sable. Tout le village entre dans l’eau.

## village/chandler.json

village-chandler-json-closed = C’est [i]fermé[/i].[pause=1/] Ah. Tu as de l’argent.
village-chandler-json-back = Encore toi. Essuie tes pieds.
village-chandler-json-counter =
    { $coins ->
        [0] Ta bourse est vide.
        [one] Il te reste une pièce.
       *[other] Il te reste { $coins } pièces.
    }
    .oil = Acheter de l’huile pour { $oil_price }
    .wick = Acheter une mèche pour { $wick_price }
    .haggle = Rappeler à qui appartient la cargaison
    .leave = Sortir
village-chandler-json-oil_sold = Du colza, et du meilleur. Tiens le bidon droit.
village-chandler-json-wick_sold = Mets-la sous ton chapeau, au sec.
village-chandler-json-pale = Mon cognac ! Disons { $oil_price }, alors, et file.

## village/inn.json

village-inn-json-cards = Personne ne lève le nez de ses cartes.
village-inn-json-song = Quelqu’un chante un naufrage, et on le fait taire.
village-inn-json-bar =
    .keeper = Demander ce qu’est devenu le gardien
    .drink = Offrir un verre à la vieille Tamsin
    .leave = Ressortir sous la pluie
village-inn-json-keeper = Là-haut, la jambe dans une attelle. C’était la neuvième marche.
village-inn-json-advice = Si tu prends la chaussée et que tu entends la mer inspirer, [b]accroche-toi[/b].
village-inn-json-lent = Prends ma barque. Elle tire à gauche, comme moi.

## crossing.json

crossing-json-walk = Au milieu de la chaussée, la mer se tait et se retire.
crossing-json-wave =
    .hold = S’accrocher à la balise
    .run = Courir
    .freeze = Rester là, à regarder
crossing-json-held = La vague te passe dessus. Tu gardes ton chapeau, et le bidon.
crossing-json-hatless = Tu atteins le roc. Ton chapeau part pour la France.
crossing-json-spilled = Tu ressors à quatre pattes avec l’anse du bidon, et rien d’autre.
crossing-json-oars = Tu vises bien à droite du roc, et tu files donc droit dessus.

## lamp.c11r

lamp-c11r-4 = Tu remplis le réservoir et tu craques une allumette.
lamp-c11r-9 = Pas de mèche. Un pan de ta chemise fera l’affaire.
lamp-c11r-11 = Le réservoir est à sec. Tu agites tes allumettes, l’une après l’autre.
