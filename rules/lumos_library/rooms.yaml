# The rooms that come with the game. maps.lamp explains the symbols.
# `optimum` is the fewest torches with nobody moved, and `agree` lists who will change tables.

constants:
  shipped_rooms:
    - name: The Reading Nook
      floor: 1
      time: night
      optimum: 1
      hint: Walk about, and watch the students' rings fill. Place a torch where it reaches all three.
      map: |
        #########
        #==...==#
        #.......#
        #.AtB...#
        #.....h.#
        #..h..t.#
        #@.tC.h.#
        #########

    - name: The Card Catalogue
      floor: 1
      time: night
      optimum: 2
      hint: Bookshelves cast shadows. The light of several torches adds up.
      map: |
        ####w#w####
        #....=....#
        #.D..=.GH.#
        #.th.=.tt.#
        #.h.....M.#
        #....=....#
        #Ph..=..h.#
        #tt..@.htt#
        ###########

    - name: The Morning Room
      floor: 1
      time: morning
      optimum: 2
      hint: Whoever sits in a sunbeam needs only a little more.
      map: |
        ############
        #===....===#
        #.......A..w
        #.Bh....tE.w
        #.tt....h..#
        #.hh.==....#
        #.......Fh.w
        #.L.....tt.w
        #.tM.@.....#
        ############

    - name: The Common Room
      floor: 1
      time: evening
      optimum: 3
      agree: [D, Z]
      hint: Walk into a student to ask them to change tables. That is the way to get under the optimum.
      map: |
        #############
        #..CD...===.#
        w..tt.......#
        w..G..=..hH.#
        #.....=..tt.#
        #.==......h.#
        w......M....#
        w.Ph..hth.h.#
        #.tt..@...tZ#
        #############

    - name: The Map Room
      floor: 2
      time: noon
      optimum: 3
      agree: [C, N]
      hint: The noon sun is bright, but it does not reach far.
      map: |
        ###############
        #tC.=.DE....==#
        #h..=.tth.G...#
        #.h......hth..#
        #.tM......h...#
        #.h...==......#
        #.....==..NS..#
        #..hT.....tt..#
        #..tth.@...h..#
        #.............#
        #####w###ww####

    - name: The Stacks
      floor: 2
      time: night
      optimum: 4
      agree: [B, Z]
      hint: A torch right beside a student is mostly wasted.
      map: |
        ###w###w###w###
        #th....B....Ct#
        #H....Itt....J#
        #..==.....==..#
        #.............#
        #L.=..hth..=.M#
        #t.=.......=.t#
        #O....===....h#
        #...h.....h...#
        #..htt.@.ttZ..#
        ###############

    - name: The Periodicals
      floor: 2
      time: morning
      optimum: 4
      agree: [D, K]
      hint: A torch in a doorway shines both ways.
      map: |
        ##########
        #th.=..At#
        #D..=...h#
        #......=.#######
        #==.EG.=...Ih..w
        #...tt.....tt..#
        #h.......=..J..#
        #th.===..=.....#
        #.......K...==.#
        #.hh.=.Mth....Sw
        #.tt.=..@....Vt#
        ################

    - name: The Rotunda
      floor: 2
      time: evening
      optimum: 4
      agree: [H, P]
      hint: Sometimes it takes two students moving to save one torch.
      map: |2
            #######
          ###=BtC=###
         ##....h....##
         w..G.=.=.H..w
        ##.It.=.=.th.##
        #J...........h#
        wth.==.#.==.htw
        #h...........h#
        ##.Ot.=.=.tP.##
         w..R.=.=.T..w
         ##....@....##
          ###=Vth=###
            #######

    - name: The Scriptorium
      floor: 3
      time: noon
      optimum: 5
      hint: Nobody here will leave their ink. Only the torches can move.
      map: |
        #################
        #th..=..A..=..Bt#
        #E...=.Jth.=...K#
        #...h.......h...#
        #..Mtt.=.=.tth..#
        #......=.=......#
        #==.==.....==.==#
        #.......N.......#
        #.Ph...Rth...hS.#
        #.tt.=.....=.tt.#
        #..V.=..@..=.Z..#
        ####w###w###w####

    - name: The Rare Books
      floor: 3
      time: night
      optimum: 5
      agree: [B, D, N]
      hint: From far enough back, one torch sees many desks.
      map: |
        ########w########
        #==.hth...Ath.==#
        #...............#
        #B...=..h..=...C#
        #tD..=.Ftt.=..Gt#
        #...............#
        ###.==.....==.###
        #.......h.......#
        #.HI...tth...hK.#
        #.tt.=.....=.tt.#
        #.N...O...P...h.#
        #==..Zt.@.th..==#
        #################

    - name: The Cloister
      floor: 3
      time: evening
      optimum: 6
      agree: [A, L]
      hint: Light can graze a corner.
      map: |
        #################
        #tA.=..BtE..=.Gt#
        wh..=..........H#
        #.....=...=.....#
        #==.........=.==#
        #...h.#####.I...#
        w..JtK#   #LtM..#
        #.....#####.....#
        #==.=.........==#
        #.....=.N.=.....#
        wO.....RtT..=..h#
        #th.=...@...=.Zt#
        #################

    - name: The Observatory
      floor: 3
      time: night
      optimum: 7
      agree: [C, I, L]
      hint: Start with those who are hardest to reach, and waste nothing.
      map: |2
          ######w######
         ##th.=AtB=.Ct##
        ##.h..=...=..D.##
        #...............#
        #F.==.=...=.==.G#
        #tH.=.......=.It#
        w===...hth...===w
        #...=.......=...#
        #J....=...=....K#
        #tL.=.==.==.=.ht#
        ##h.....@.....M##
         #tP.=.StV.=.Zt#
         ###############
