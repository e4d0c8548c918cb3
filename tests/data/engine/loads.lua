-- A grid of 200 by 200 with rewards. It prints a line each time that it is loaded.
print("loaded")
game.rewards = true
function start() return 200*1000+200 end
function moves(s) local t={} if s>=1000 then t[1]=s-1000 end if s%1000>0 then t[#t+1]=s-1 end return t end
function play(_,m) return m, (m*2654435761>>13)%5 end
function score() return 0 end
