-- Jupyter gives each unlabelled cell a random id, which would make every build's pages differ.
function Div(div)
  if div.classes:includes("cell") and div.identifier:match("^" .. ("%x"):rep(8) .. "$") then
    div.identifier = ""
    return div
  end
end
