# A purchase: a buyer asks what is for sale, takes advice, and haggles with each seller in private.
# Run it with `moot run FILE`. `moot protocols purchase` lists the acts and rules.
protocol: purchase
product: a laptop
features:                   # what describes an option besides its price
  battery_hours: number
  screen: [matte, glossy]

buyers: student             # each agent has one role; a list gives a role to several
sellers: [shop, outlet]
advisers: technician

agents:                     # they speak in this order; each section is private to its agent
  student:
    budget: 900
    needs: {battery_hours: {min: 8}}   # min, max, a value or a list of values
    values: {battery_hours: 20}        # worth in money; it seeks advice on other features
  shop:
    stock:                  # the price can come down to the floor
      - {item: Slate, price: 950, floor: 830, features: {battery_hours: 12, screen: matte}}
  outlet:
    stock:
      - {item: Glint, price: 780, floor: 750, features: {battery_hours: 10, screen: glossy}}
  technician:
    values: {screen: {matte: 90}}      # the criteria that it recommends
